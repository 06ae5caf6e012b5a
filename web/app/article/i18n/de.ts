import type { ArticleStrings } from "./en.js";

export const de: ArticleStrings = {
  labels: {
    article: "Artikel",
    headline: "Überschrift",
    teaser: "Vorspann",
    subheading: "Zwischentitel",
    paragraph: "Hier schreiben …",
    quote: "Zitat",
    caption: "Bildunterschrift",
    noImage: "Noch kein Bild",
    addParagraph: "Absatz darunter einfügen",

    mine: "Sie bearbeiten",
    theirs: (name) => `${name} bearbeitet`,
    otherTab: "Sie bearbeiten in einem anderen Tab",
    lostFree: "Sperre verloren: Tippen Sie, um sie wiederzubekommen",
    lostTheirs: (name) => `Sperre verloren: ${name} bearbeitet`,
    deletedDraft: (name) => `${name} löscht diesen Abschnitt`,
    loss: (reason, by) =>
      ({
        expired: "Ihre Sperre ist abgelaufen.",
        left: "Ihre Sperre endete, als Sie gingen.",
        disconnected: "Ihre Sperre endete, während Sie offline waren.",
        forced: by ? `${by} hat Ihre Sperre aufgehoben.` : "Ihre Sperre wurde aufgehoben.",
        taken: "Sie haben diesen Abschnitt in einem anderen Tab übernommen.",
        deleted: "Das Dokument wurde gelöscht.",
      })[reason],

    lockDetails: "Angaben zur Sperre",
    holder: "Gesperrt von",
    since: "Seit",
    lastActive: "Zuletzt aktiv",
    expires: "Läuft ab",
    waiting: "Es warten",
    ask: "Um diesen Abschnitt bitten",
    withdraw: "Anfrage zurückziehen",
    handOver: (name) => `Speichern und an ${name} übergeben`,
    takeOver: "Aus meinem anderen Tab übernehmen",
    setAside: "Andere Fassung zeigen, meine als Kopie behalten",
    close: "Schließen",

    conflict: "Konflikt",
    conflictChanged:
      "Jemand anderes hat diesen Abschnitt geändert. Ihr Text bleibt als Kopie erhalten.",
    conflictDeleted:
      "Jemand anderes hat diesen Abschnitt gelöscht. Ihr Text bleibt als Kopie erhalten.",
    conflictLocked: "Jemand anderes war hier schneller. Ihr Text bleibt als Kopie erhalten.",
    conflictRecovered: "Dieser Text wurde nicht gespeichert. Er bleibt als Kopie erhalten.",
    conflictRolledBack:
      "Sie hatten diesen Text gespeichert, doch der Server hat ihn nicht mehr. Er bleibt als Kopie erhalten.",
    currentVersion: "Aktuelle Fassung",
    myCopy: "Meine Kopie",
    difference: "Unterschied",
    partDeleted: "Dieser Abschnitt steht nicht im Artikel.",
    onlyMine: "Nur in meiner Kopie",
    onlyCurrent: "Nur in der aktuellen Fassung",
    sameText: "Der Wortlaut ist gleich. Formatierung oder Optionen unterscheiden sich.",
    accept: "Aktuelle Fassung annehmen",
    useMine: "Meine Kopie verwenden",
  },

  toolbar: {
    name: "Formatierung",
    partType: (type) => `Art des Abschnitts: ${type}`,
    types: {
      paragraph: "Absatz",
      headline: "Überschrift",
      teaser: "Vorspann",
      subheading: "Zwischentitel",
      quote: "Zitat",
      bulletList: "Aufzählung",
      orderedList: "Nummerierung",
      image: "Bild",
    },
    marks: {
      bold: "Fett",
      italic: "Kursiv",
      underline: "Unterstrichen",
      strike: "Durchgestrichen",
      code: "Code",
    },
    add: "Abschnitt einfügen",
    above: "Absatz darüber",
    below: "Absatz darunter",
    moveUp: "Abschnitt nach oben",
    moveDown: "Abschnitt nach unten",
    deletePart: "Abschnitt löschen",
    undo: "Rückgängig",
    redo: "Wiederholen",
    autosave: "Automatisch speichern",
    save: "Speichern",
  },

  link: {
    heading: "Link",
    address: "Adresse",
    invalid: "Geben Sie eine Webadresse wie https://example.com oder eine E-Mail-Adresse ein.",
    apply: "Übernehmen",
    remove: "Link entfernen",
    selectText: "Markieren Sie die Wörter, die Sie verlinken möchten.",
  },

  image: {
    heading: "Bild",
    address: "Bildadresse",
    invalid: "Geben Sie eine Adresse ein, die mit https:// oder http:// beginnt.",
    alt: "Alternativtext",
    altHint:
      "Beschreibt das Bild allen, die es nicht sehen. Die Unterschrift tippen Sie unter das Bild.",
    size: "Größe",
    sizes: { small: "Klein", normal: "Normal", wide: "Breit" },
    insert: "Einfügen",
    apply: "Übernehmen",
  },

  menu: {
    exports: { html: "Als HTML exportieren", md: "Als Markdown exportieren" },
    exportedSaved: "Der Export enthält den gespeicherten Artikel, ohne Ihre offenen Änderungen.",
    wordCount: "Wörter zählen",
    words: "Wörter",
    characters: "Zeichen",
    charactersWithoutSpaces: "Zeichen ohne Leerzeichen",
  },

  history: { current: "Diesen Abschnitt", deleted: "Gelöschter Abschnitt" },

  exclusive: {
    start: "Exklusiv bearbeiten",
    end: "Exklusives Bearbeiten beenden",
    mine: "Sie bearbeiten exklusiv. Die anderen können nur lesen, auch nachdem Sie gespeichert haben.",
    theirs: (name) => `${name} bearbeitet exklusiv. Sie können mitlesen.`,
    otherTab: "Sie bearbeiten exklusiv in einem anderen Tab.",
    continueHere: "Hier fortfahren",
    refused: (names) =>
      `Exklusives Bearbeiten geht nicht, solange Abschnitte von ${names} gesperrt sind.`,
    ask: "Um den Artikel bitten",
    waiting: "Sie haben um den ganzen Artikel gebeten. Er gehört Ihnen, sobald er frei ist.",
    withdraw: "Anfrage zurückziehen",
    free: "Der Artikel ist wieder frei.",
    startEditing: "Jetzt bearbeiten",
    expired: "Ihr exklusives Bearbeiten ist abgelaufen. Ihr Text ist noch da.",
    reader: "Sie können diesen Artikel lesen, aber nicht ändern.",
  },

  notices: {
    refused: (name) =>
      `${name} war hier schneller. Was Sie getippt haben, bleibt als Kopie erhalten.`,
    blocked: (name) =>
      `${name} bearbeitet diesen Abschnitt. Klicken Sie auf das Schloss, um ihn zu erbitten.`,
    lost: (why) => `${why} Ihr Text ist noch da.`,
    granted: "Der Abschnitt, um den Sie gebeten haben, gehört jetzt Ihnen.",
    grantedAll: "Der Artikel gehört jetzt Ihnen.",
    conflict:
      "Jemand anderes hat einen Abschnitt geändert, den Sie bearbeiten. Ihr Text bleibt als Kopie erhalten.",
    openConflict: "Nicht gespeichert: Lösen Sie zuerst den Konflikt.",
    rolledBack: "Dem Server fehlt Text, den Sie gespeichert hatten. Er bleibt als Kopie erhalten.",
    notSaved: (why) => `Nicht gespeichert. ${why}`,
    storageFailed:
      "Dieser Browser kann Ihren ungespeicherten Text nicht aufbewahren. Speichern Sie, bevor Sie die Seite schließen.",
    show: "Abschnitt zeigen",
    asksForPart: (name) => `${name} bittet um einen Ihrer Abschnitte.`,
    asksForAll: (name) => `${name} bittet um den ganzen Artikel.`,
    handOver: "Speichern und übergeben",
  },
};
