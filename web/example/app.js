import { connect } from "../client.js";

const CONNECTION = { connecting: "Connecting…", online: "Online", reconnecting: "Reconnecting…" };
const PROBLEMS = {
  unauthorized: "You are not signed in. Open a fresh sign-in link to edit.",
  forbidden: "You do not have permission.",
  deleted: "This document was deleted.",
  unavailable: "No connection. Keep this tab open: your text will be sent later.",
  conflict: "Someone else changed the field first.",
  locked: "Someone else was editing the field.",
};
const SAVED = { saved: "Saved", saving: "Saving…", unsaved: "Not saved", refused: "Not saved" };

// The link's fragment moves to this tab's storage: out of the address bar, yet there on reload.
if (location.hash.includes("token=")) sessionStorage.setItem("link", location.hash.slice(1));
history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.reload());
const link = new URLSearchParams(sessionStorage.getItem("link") ?? "");
const token = link.get("token") ?? "";

const doc = connect({ url: "..", doc: link.get("doc") || "example", token });
const fields = document.querySelectorAll("input, textarea");
const byId = (id) => document.getElementById(id);
const explain = (error) => PROBLEMS[error?.code] ?? error?.message ?? "";

for (const field of fields) {
  field.addEventListener("input", () => {
    doc.edit(field.id, field.value); // Takes the lock, and keeps it while the user types.
    doc.save();
  });
  field.addEventListener("blur", () => {
    if (document.activeElement !== field) doc.unlock(field.id); // Switching windows keeps it.
  });
}

addEventListener("beforeunload", (event) => {
  if (doc.saveStatus !== "saved") event.preventDefault();
});

doc.subscribe(() => {
  setText(byId("connection"), CONNECTION[doc.status] ?? "Disconnected");
  setText(byId("problem"), explain(doc.error));
  setText(byId("saved"), doc.epoch ? SAVED[doc.saveStatus] : "");
  Object.assign(document.body.dataset, { status: doc.status, saved: doc.saveStatus });
  fields.forEach(showField);
  showList(byId("people"), doc.users, personItem);
  showList(byId("copies"), doc.copies, copyItem);
});

function showField(field) {
  const { state, lock } = doc.lockOf(field.id);
  const taken = lock !== undefined && state !== "mine";
  const mayEdit = doc.epoch !== undefined && doc.status !== "closed" && doc.me.role !== "reader";
  const value = String(doc.get(field.id) ?? "");
  if (field.value !== value) field.value = value;
  field.readOnly = taken || !mayEdit;
  // While I am offline, my lock may end without my knowing.
  const known = taken || doc.status === "online" ? state : "none";
  field.parentElement.dataset.lock = known;
  const note = { mine: "You are editing", "lost-free": "Your lock has ended" }[known] ?? "";
  setText(byId(`${field.id}-lock`), taken ? `${lock.name} is editing` : note);
}

function personItem({ user, name }) {
  const item = document.createElement("li");
  item.textContent = user === doc.me.user ? `${name} (you)` : name;
  return item;
}

// An edit that the hub refuses is kept as a local copy, until the user decides what becomes of it.
function copyItem(copy) {
  const [{ key, value }] = copy.ops;
  const item = byId("copy").content.cloneNode(true);
  item.querySelector("h2").textContent = `Not saved: ${byId(key).labels[0].textContent}`;
  item.querySelector("p").textContent = explain(copy.error);
  item.querySelector("blockquote").textContent = value;
  for (const button of item.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      if (button.name === "restore") doc.restore(copy);
      else doc.discard(copy);
      byId(key).focus();
    });
  }
  return item;
}

// The client's lists keep their identity until they change, so most updates redraw nothing.
const shown = new Map();
function showList(list, entries, toItem) {
  if (shown.get(list) !== entries) list.replaceChildren(...entries.map(toItem));
  shown.set(list, entries);
}

// Screen readers announce a status whenever it is written, even with the same text.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
