import type { ErrorCode } from "../../src/index.js";

const MAYBE_UNSAVED = "The connection was reset. Check your latest changes and save again.";

/** What every page may show. Each editor brings its own strings. */
export const en = {
  cancel: "Cancel",
  close: "Close",
  dismiss: "Dismiss",
  tryAgain: "Try again",
  loading: "Loading…",
  untitled: "Untitled",
  title: "Title",
  language: "Language",
  administration: "Administration",
  signOut: "Sign out",
  guestSignOut:
    "You would come back as a new guest. Text that you have not saved, in any tab, would be lost.",
  account: (name: string) => `Account: ${name}`,
  guest: (name: string) => `${name} (guest)`,
  roles: { reader: "Reader", editor: "Editor", owner: "Owner", admin: "Admin" },
  kinds: { article: "Article", sheet: "Spreadsheet", plain: "Form" },

  unexpected: "Something went wrong. Please try again.",
  errors: {
    unauthorized: "Your sign-in has expired.",
    forbidden: "You do not have permission to do that.",
    locked: "Someone else is editing there.",
    conflict: "Someone else changed it first.",
    invalid: "The server did not accept that.",
    too_large: "That is more than the server accepts.",
    rate_limited: "The server is busy. Try again in a moment.",
    deleted: "The document has been deleted.",
    unavailable: "The server cannot be reached. Check your connection and try again.",
    session_lost: MAYBE_UNSAVED,
    new_epoch: MAYBE_UNSAVED,
    rolled_back: "The server no longer has some changes that you saved.",
    closed: "The document has been closed.",
  } satisfies Record<ErrorCode, string>,

  home: {
    heading: "My documents",
    newArticle: "New article",
    newSheet: "New spreadsheet",
    create: "Create",
    search: "Search by title",
    noMatch: "No title matches your search.",
    empty: "No documents yet. Create one, or drop a CSV or XLSX file here.",
    nothingShared: "Nothing has been shared with you yet.",
    actionsFor: (title: string) => `Actions for ${title}`,
    rename: "Rename",
    delete: "Delete",
    deleteHeading: (title: string) => `Delete “${title}”?`,
    deleteWarning: "It is deleted for everyone, and its invitations end. This cannot be undone.",
    deleted: (title: string) => `“${title}” has been deleted.`,
  },

  import: {
    open: "Import",
    drop: "Drop a CSV or XLSX file to import it",
    oneFile: "Drop one file at a time.",
    wrongType: (name: string) => `“${name}” cannot be imported. Save it as CSV or XLSX first.`,
    heading: (name: string) => `Import “${name}”`,
    uploading: "Uploading…",
    reading: "Reading the file…",
    refused: "Nothing was imported.",
    charset: "Character set",
    charsetHint: "Excel usually saves Western text as Windows-1252.",
    charsets: {
      "utf-8": "Unicode (UTF-8)",
      "utf-16": "Unicode (UTF-16)",
      "windows-1252": "Western European (Windows-1252)",
      "iso-8859-15": "Western European (ISO 8859-15)",
      macintosh: "Western European (Mac)",
      "windows-1250": "Central European (Windows-1250)",
      "windows-1251": "Cyrillic (Windows-1251)",
      gb18030: "Simplified Chinese (GBK, GB18030)",
      big5: "Traditional Chinese (Big5)",
      shift_jis: "Japanese (Shift JIS)",
      "euc-kr": "Korean (EUC-KR)",
    },
    detect: "Detect",
    delimiter: "Delimiter",
    delimiters: { comma: "Comma", semicolon: "Semicolon", tab: "Tab", pipe: "Vertical bar" },
    decimal: "Decimal mark",
    decimals: { point: "Point (1.5)", comma: "Comma (1,5)" },
    done: (cells: string, sheets: string) => `Imported. Cells: ${cells} · Sheets: ${sheets}`,
    notes: "Please note",
    show: "Open",
    adjust: "Change settings",
    replaces: "The new import replaces the one that you just made.",
    again: "Import again",
  },

  releaseLocks: {
    heading: "Release all locks",
    warning: "Everyone who is editing loses their locks. They are told, and keep their text.",
    submit: "Release",
    done: "All locks have been released.",
  },

  secondPerson: {
    hint: "See how it feels to write together: open the sample in a second window.",
    open: "Open as a second person",
    name: "Robin",
    blocked: "Your browser blocked the new window.",
    follow: "Open it in a new tab",
  },

  share: {
    open: "Share",
    heading: (title: string) => `Share “${title}”`,
    intro: "Anyone with a link can join as a guest, until it expires or you withdraw it.",
    role: "Role",
    lifetime: "Expires after",
    lifetimes: {
      hour: "1 hour",
      day: "1 day",
      week: "7 days",
      month: "30 days",
      quarter: "90 days",
    },
    create: "Create link",
    links: "Invitation links",
    none: "There are no links yet.",
    link: (role: string) => `Link for the role ${role}`,
    details: (until: string, by: string) => `until ${until} · by ${by}`,
    copy: "Copy",
    withdraw: "Withdraw",
    created: "The link is ready to copy.",
    withdrawn: "The link has been withdrawn, and its guests have lost access.",
  },

  clipboard: { copied: "Copied.", refused: "The text is selected. Copy it with Ctrl+C or ⌘C." },

  join: {
    invites: {
      reader: (by: string) => `${by} invites you to read`,
      editor: (by: string) => `${by} invites you to edit`,
    },
    name: "Your name",
    nameHint: "The others see it beside your work.",
    nameMissing: "Please enter your name.",
    submit: "Join",
  },

  shell: {
    menu: "Menu",
    skip: "Skip to the text",
    people: "People here",
    peopleCount: (count: number) => `People here: ${count}`,
    you: "you",
    unlisted: (count: number) => (count === 1 ? "1 more reader" : `${count} more readers`),
    connection: { connecting: "Connecting…", online: "Online", reconnecting: "Offline" },
    offline: "You are offline. Your text is kept in this browser while we reconnect.",
    saveStatus: { saved: "Saved", saving: "Saving…", unsaved: "Unsaved", conflict: "Conflict" },
    unreachable: "The server cannot be reached. Still trying…",
    leaveHeading: "Leave without saving?",
    leaveWarning: "Until you save, your changes exist only in this browser.",
    leave: "Leave anyway",
    saveAndLeave: "Save and leave",
    notSaved: "Your changes could not be saved. Cancel to see why.",
  },

  screens: {
    signedOut: {
      heading: "You are signed out",
      text: "Open your sign-in link to continue. Whoever runs this server can give you one.",
    },
    expired: {
      heading: "Your sign-in has expired",
      text: "Open a new sign-in link to continue. Whoever runs this server can give you one.",
    },
    forbidden: {
      heading: "You have no access to this document",
      text: "Ask its owner for an invitation.",
    },
    deleted: {
      heading: "This document has been deleted",
      text: "An owner deleted it for everyone.",
    },
    notOperator: {
      heading: "This page is for administrators",
      text: "It needs a sign-in as admin of all documents.",
    },
    invitationExpired: {
      heading: "Your invitation has expired",
      text: "Ask the person who invited you for a new link.",
    },
    invitationEnded: {
      heading: "This invitation is no longer valid",
      text: "It has expired, or it or its document has been removed. Ask for a new link.",
    },
    unsupported: {
      heading: "This document cannot be opened here",
      text: "Its address is wrong, or it belongs to another application.",
    },
    unavailable: {
      heading: "This page could not be loaded",
      text: "Check your connection and try again.",
    },
  },

  rescue: {
    heading: "Your unsaved text",
    copy: "Copy",
    download: "Download",
    discard: "Discard",
    discardHeading: "Discard your unsaved text?",
    discardWarning: "It is removed from this browser. This cannot be undone.",
    fileName: "unsaved-text.txt",
  },
};

export type Strings = typeof en;
