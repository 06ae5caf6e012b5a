import "@collabhub/client/avatars.css";
import {
  Avatars,
  DocProvider,
  useDoc,
  useField,
  useLock,
  useStatus,
} from "@collabhub/client/react";
import { createRoot } from "react-dom/client";

const signIn = async () => (await fetch(`/session${location.search}`)).json();
const token = async () => (await signIn()).token;

function Field({ label, part }) {
  const { state, lock } = useLock(part);
  return (
    <p>
      <label>
        {label} <input {...useField(part)} />
      </label>
      {lock && state !== "mine" && <small>{lock.name} is editing</small>}
    </p>
  );
}

function Status() {
  const doc = useDoc();
  const { status, saveStatus, copies } = useStatus();
  return (
    <>
      <p role="status">{status === "online" ? saveStatus : status}</p>
      {copies.map((copy, index) => (
        <p key={index} role="alert">
          Not saved: {copy.ops.map((op) => op.value).join(", ")}
          <button type="button" onClick={() => doc.restore(copy)}>
            Use my text
          </button>
          <button type="button" onClick={() => doc.discard(copy)}>
            Discard
          </button>
        </p>
      ))}
    </>
  );
}

const { hub, doc } = await signIn();
createRoot(document.querySelector("main")).render(
  <DocProvider url={hub} doc={doc} token={token}>
    <h1>Our event</h1>
    <Avatars />
    <Field label="Title" part="title" />
    <Field label="Venue" part="venue" />
    <Status />
    <a href="/saved">What the server has saved</a>
  </DocProvider>,
);
