import { createElement as h, Suspense, useEffect } from "react";

const NEVER = new Promise(() => {});

/** A form made of every hook, for the server and the browser alike. It counts its renders. */
export function formOf({ Avatars, DocProvider, ...hooks }) {
  const renders = {};
  const counted = (name, component) => () => {
    renders[name] = (renders[name] ?? 0) + 1;
    return component();
  };

  const Title = counted("title", () =>
    h("input", { "aria-label": "Title", ...hooks.useField("title") }),
  );
  const Tags = counted("tags", () => {
    const [tags, setTags] = hooks.usePart("tags", []);
    const add = () => setTags((old) => [...old, old.length]);
    return h("button", { type: "button", id: "tags", onClick: add }, JSON.stringify(tags));
  });
  const Lock = counted("lock", () => {
    const { state, lock, ask } = hooks.useLock("notes");
    return h(
      "button",
      { type: "button", id: "lock", onClick: () => ask() },
      `${state} ${lock?.name ?? "-"}`,
    );
  });
  const Members = counted("members", () => {
    const names = hooks.useMembers().map(({ name, isMe }) => (isMe ? "me" : name));
    return h("p", { id: "members" }, names.sort().join());
  });
  const Status = () => {
    const { status, saveStatus } = hooks.useStatus();
    globalThis.doc = hooks.useDoc();
    return h("p", { id: "status" }, `${status} ${saveStatus}`);
  };
  const Greeter = () => {
    const [, setGreeting] = hooks.usePart("greeting");
    useEffect(() => void setGreeting("hello"), [setGreeting]);
  };
  const Stuck = () => {
    renders.stuck = true;
    throw NEVER;
  };

  function Form({ editing = true, greeting, stuck, ...options }) {
    const controls = editing && [h(Title, { key: 1 }), h(Lock, { key: 2 })];
    const extras = [greeting && h(Greeter), stuck && h(Stuck)];
    const content = [controls, h(Tags), h(Members), h(Status), h(Avatars), ...extras];
    return h(Suspense, null, h(DocProvider, options, ...content));
  }

  return { Form, renders };
}
