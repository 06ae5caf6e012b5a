import { ENGLISH } from "../../../src/tiptap/index.js";

export const en = {
  labels: ENGLISH,

  toolbar: {
    name: "Formatting",
    partType: (type: string) => `Type of part: ${type}`,
    types: {
      paragraph: "Paragraph",
      headline: "Headline",
      teaser: "Teaser",
      subheading: "Subheading",
      quote: "Quote",
      bulletList: "Bulleted list",
      orderedList: "Numbered list",
      image: "Image",
    },
    marks: {
      bold: "Bold",
      italic: "Italic",
      underline: "Underline",
      strike: "Strikethrough",
      code: "Code",
    },
    add: "Add a part",
    above: "Paragraph above",
    below: "Paragraph below",
    moveUp: "Move part up",
    moveDown: "Move part down",
    deletePart: "Delete part",
    undo: "Undo",
    redo: "Redo",
    autosave: "Autosave",
    save: "Save",
  },

  link: {
    heading: "Link",
    address: "Address",
    invalid: "Enter a web address, such as https://example.com, or an email address.",
    apply: "Apply",
    remove: "Remove link",
    selectText: "Select the words that you want to link.",
  },

  image: {
    heading: "Image",
    address: "Image address",
    invalid: "Enter an address that begins with https:// or http://.",
    alt: "Alternative text",
    altHint: "Describes the image to those who cannot see it. The caption goes below the image.",
    size: "Size",
    sizes: { small: "Small", normal: "Normal", wide: "Wide" },
    insert: "Insert",
    apply: "Apply",
  },

  menu: {
    exports: { html: "Export as HTML", md: "Export as Markdown" },
    exportedSaved: "The export has the saved article, without your unsaved changes.",
    wordCount: "Word count",
    words: "Words",
    characters: "Characters",
    charactersWithoutSpaces: "Characters without spaces",
  },

  history: { current: "This part", deleted: "Deleted part" },

  exclusive: {
    start: "Edit exclusively",
    end: "End exclusive editing",
    mine: "You are editing exclusively. The others can only read, also after you save.",
    theirs: (name: string) => `${name} is editing exclusively. You can read along.`,
    otherTab: "You are editing exclusively in another tab.",
    continueHere: "Continue here",
    refused: (names: string) =>
      `Exclusive editing is not possible while parts are held by ${names}.`,
    ask: "Ask for the article",
    waiting: "You have asked for the whole article. It is yours as soon as it is free.",
    withdraw: "Withdraw my request",
    free: "The article is free again.",
    startEditing: "Start editing",
    expired: "Your exclusive editing has run out. Your text is still here.",
    reader: "You can read this article, but not change it.",
  },

  notices: {
    refused: (name: string) => `${name} got this part first. What you typed is kept as a copy.`,
    blocked: (name: string) => `${name} is editing this part. Click its padlock to ask for it.`,
    lost: (why: string) => `${why} Your text is still here.`,
    granted: "The part that you asked for is now yours.",
    grantedAll: "The article is now yours.",
    conflict: "Someone else changed a part that you were editing. Your text is kept as a copy.",
    openConflict: "Not saved: resolve the conflict first.",
    rolledBack: "The server no longer has some text that you saved. It is kept as a copy.",
    notSaved: (why: string) => `Not saved. ${why}`,
    storageFailed: "This browser cannot keep your unsaved text. Save before you close the page.",
    show: "Show the part",
    asksForPart: (name: string) => `${name} asks for a part that you hold.`,
    asksForAll: (name: string) => `${name} asks for the whole article.`,
    handOver: "Save and hand over",
  },
};

export type ArticleStrings = typeof en;
