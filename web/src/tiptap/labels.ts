import type { Loss } from "../locks.js";

export interface Person {
  user: string;
  name: string;
}

/** Returns what to call someone. Two people can have the same `name`, but not the same `user`. */
export type NameOf = (person: Person) => string;

/** Every string that the binding shows. Times and durations arrive formatted. */
export const ENGLISH = {
  article: "Article",
  headline: "Headline",
  teaser: "Teaser",
  subheading: "Subheading",
  paragraph: "Write here…",
  quote: "Quote",
  caption: "Caption",
  noImage: "No image yet",
  addParagraph: "Add a paragraph below",

  mine: "You are editing",
  theirs: (name: string) => `${name} is editing`,
  otherTab: "You are editing in another tab",
  lostFree: "Lock lost: type to take it again",
  lostTheirs: (name: string) => `Lock lost: ${name} is editing`,
  deletedDraft: (name: string) => `${name} is deleting this`,
  loss: (reason: Loss["reason"], by: string | undefined): string =>
    ({
      expired: "Your lock ran out.",
      left: "Your lock ended when you left.",
      disconnected: "Your lock ended while you were offline.",
      forced: by ? `${by} released your lock.` : "Your lock was released.",
      taken: "You took this part over in another tab.",
      deleted: "The document was deleted.",
    })[reason],

  lockDetails: "Lock details",
  holder: "Held by",
  since: "Since",
  lastActive: "Last active",
  expires: "Runs out",
  waiting: "Waiting",
  ask: "Ask for this part",
  withdraw: "Withdraw my request",
  handOver: (name: string) => `Save and hand over to ${name}`,
  takeOver: "Take over from my other tab",
  setAside: "Show their version, and keep mine as a copy",
  close: "Close",

  conflict: "Conflict",
  conflictChanged: "This part was changed by someone else. Your text is kept as a copy.",
  conflictDeleted: "This part was deleted by someone else. Your text is kept as a copy.",
  conflictLocked: "Someone else got this part first. Your text is kept as a copy.",
  conflictRecovered: "This text of yours was not saved. It is kept as a copy.",
  conflictRolledBack: "You saved this text, but the server no longer has it. It is kept as a copy.",
  currentVersion: "Current version",
  myCopy: "My copy",
  difference: "Difference",
  partDeleted: "This part is not in the article.",
  onlyMine: "Only in my copy",
  onlyCurrent: "Only in the current version",
  sameText: "The words are the same. The formatting or the options differ.",
  accept: "Accept current version",
  useMine: "Use my copy",
};

export type Labels = typeof ENGLISH;
