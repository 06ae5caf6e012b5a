import type { Strings } from "./en.js";

const MAYBE_UNSAVED =
  "Die Verbindung wurde zurückgesetzt. Prüfen Sie Ihre letzten Änderungen und speichern Sie erneut.";

export const de: Strings = {
  cancel: "Abbrechen",
  close: "Schließen",
  dismiss: "Ausblenden",
  tryAgain: "Erneut versuchen",
  loading: "Wird geladen …",
  untitled: "Ohne Titel",
  title: "Titel",
  language: "Sprache",
  administration: "Verwaltung",
  signOut: "Abmelden",
  guestSignOut:
    "Sie kämen als neuer Gast zurück. Nicht gespeicherter Text ginge verloren, in allen Tabs.",
  account: (name) => `Konto: ${name}`,
  guest: (name) => `${name} (Gast)`,
  roles: { reader: "Lesen", editor: "Bearbeiten", owner: "Verwalten", admin: "Admin" },
  kinds: { article: "Artikel", sheet: "Tabelle", plain: "Formular" },

  unexpected: "Etwas ist schiefgegangen. Bitte versuchen Sie es erneut.",
  errors: {
    unauthorized: "Ihre Anmeldung ist abgelaufen.",
    forbidden: "Dazu fehlt Ihnen die Berechtigung.",
    locked: "Dort arbeitet gerade jemand anderes.",
    conflict: "Jemand anderes hat es zuerst geändert.",
    invalid: "Der Server hat das nicht angenommen.",
    too_large: "Das ist mehr, als der Server annimmt.",
    rate_limited: "Der Server ist ausgelastet. Versuchen Sie es gleich noch einmal.",
    deleted: "Das Dokument wurde gelöscht.",
    unavailable: "Der Server ist nicht erreichbar. Prüfen Sie Ihre Verbindung.",
    session_lost: MAYBE_UNSAVED,
    new_epoch: MAYBE_UNSAVED,
    rolled_back: "Dem Server fehlen Änderungen, die Sie gespeichert hatten.",
    closed: "Das Dokument wurde geschlossen.",
  },

  home: {
    heading: "Meine Dokumente",
    newArticle: "Neuer Artikel",
    newSheet: "Neue Tabelle",
    create: "Erstellen",
    search: "Nach Titel suchen",
    noMatch: "Kein Titel passt zu Ihrer Suche.",
    empty:
      "Noch keine Dokumente. Erstellen Sie eines oder ziehen Sie eine CSV- oder XLSX-Datei hierher.",
    nothingShared: "Mit Ihnen wurde noch nichts geteilt.",
    actionsFor: (title) => `Aktionen für ${title}`,
    rename: "Umbenennen",
    delete: "Löschen",
    deleteHeading: (title) => `„${title}“ löschen?`,
    deleteWarning:
      "Das Dokument wird für alle gelöscht, und seine Einladungen enden. Das lässt sich nicht rückgängig machen.",
    deleted: (title) => `„${title}“ wurde gelöscht.`,
  },

  import: {
    open: "Importieren",
    drop: "CSV- oder XLSX-Datei zum Importieren ablegen",
    oneFile: "Legen Sie jeweils nur eine Datei ab.",
    wrongType: (name) =>
      `„${name}“ lässt sich nicht importieren. Speichern Sie die Datei zuerst als CSV oder XLSX.`,
    heading: (name) => `„${name}“ importieren`,
    uploading: "Wird hochgeladen …",
    reading: "Die Datei wird gelesen …",
    refused: "Es wurde nichts importiert.",
    charset: "Zeichensatz",
    charsetHint: "Excel speichert deutschen Text meist als Windows-1252.",
    charsets: {
      "utf-8": "Unicode (UTF-8)",
      "utf-16": "Unicode (UTF-16)",
      "windows-1252": "Westeuropäisch (Windows-1252)",
      "iso-8859-15": "Westeuropäisch (ISO 8859-15)",
      macintosh: "Westeuropäisch (Mac)",
      "windows-1250": "Mitteleuropäisch (Windows-1250)",
      "windows-1251": "Kyrillisch (Windows-1251)",
      gb18030: "Chinesisch, vereinfacht (GBK, GB18030)",
      big5: "Chinesisch, traditionell (Big5)",
      shift_jis: "Japanisch (Shift JIS)",
      "euc-kr": "Koreanisch (EUC-KR)",
    },
    detect: "Erkennen",
    delimiter: "Trennzeichen",
    delimiters: {
      comma: "Komma",
      semicolon: "Semikolon",
      tab: "Tabulator",
      pipe: "Senkrechter Strich",
    },
    decimal: "Dezimalzeichen",
    decimals: { point: "Punkt (1.5)", comma: "Komma (1,5)" },
    done: (cells, sheets) => `Importiert. Zellen: ${cells} · Blätter: ${sheets}`,
    notes: "Bitte beachten",
    show: "Öffnen",
    adjust: "Einstellungen ändern",
    replaces: "Der neue Import ersetzt den soeben erstellten.",
    again: "Erneut importieren",
  },

  history: {
    heading: "Verlauf",
    scope: "Änderungen zeigen für",
    everything: "Ganzes Dokument",
    changes: "Änderungen",
    before: "Vorher",
    after: "Nachher",
    nothing: "(leer)",
    sameText: "Der Wortlaut ist gleich. Die Formatierung oder die Position hat sich geändert.",
    unlocked: (name) => `Hat die Sperre von ${name} aufgehoben.`,
    restore: "Wiederherstellen",
    restored: "Die frühere Fassung wurde wiederhergestellt.",
    older: "Ältere Änderungen zeigen",
    none: "Es sind keine Änderungen verzeichnet.",
  },

  releaseLocks: {
    heading: "Alle Sperren aufheben",
    warning:
      "Alle, die gerade schreiben, verlieren ihre Sperren. Sie werden benachrichtigt und behalten ihren Text.",
    submit: "Aufheben",
    done: "Alle Sperren wurden aufgehoben.",
  },

  secondPerson: {
    hint: "So fühlt sich gemeinsames Schreiben an: Öffnen Sie das Beispiel in einem zweiten Fenster.",
    open: "Als zweite Person öffnen",
    name: "Robin",
    blocked: "Ihr Browser hat das neue Fenster blockiert.",
    follow: "In neuem Tab öffnen",
  },

  share: {
    open: "Teilen",
    heading: (title) => `„${title}“ teilen`,
    intro: "Wer einen Link hat, kann als Gast beitreten, bis er abläuft oder Sie ihn zurückziehen.",
    role: "Rolle",
    lifetime: "Gültig für",
    lifetimes: {
      hour: "1 Stunde",
      day: "1 Tag",
      week: "7 Tage",
      month: "30 Tage",
      quarter: "90 Tage",
    },
    create: "Link erstellen",
    links: "Einladungslinks",
    none: "Es gibt noch keine Links.",
    link: (role) => `Link für die Rolle „${role}“`,
    details: (until, by) => `bis ${until} · von ${by}`,
    closed: "Für neue Gäste geschlossen, weil jemandem der Zugriff entzogen wurde.",
    copy: "Kopieren",
    withdraw: "Zurückziehen",
    created: "Der Link kann jetzt kopiert werden.",
    withdrawn: "Der Link wurde zurückgezogen. Seine Gäste haben keinen Zugriff mehr.",
  },

  clipboard: {
    copied: "Kopiert.",
    refused: "Der Text ist markiert. Kopieren Sie ihn mit Strg+C oder ⌘C.",
  },

  join: {
    invites: {
      reader: (by) => `${by} lädt Sie zum Lesen ein`,
      editor: (by) => `${by} lädt Sie zum Bearbeiten ein`,
    },
    name: "Ihr Name",
    nameHint: "Die anderen sehen ihn neben Ihrer Arbeit.",
    nameMissing: "Bitte geben Sie Ihren Namen ein.",
    submit: "Beitreten",
  },

  shell: {
    menu: "Menü",
    skip: "Zum Text springen",
    people: "Anwesende",
    peopleCount: (count) => `Anwesende: ${count}`,
    you: "Sie",
    unlisted: (count) =>
      count === 1 ? "1 weitere Person liest" : `${count} weitere Personen lesen`,
    connection: { connecting: "Verbinden …", online: "Online", reconnecting: "Offline" },
    offline:
      "Sie sind offline. Ihr Text bleibt in diesem Browser, bis die Verbindung wieder steht.",
    saveStatus: {
      saved: "Gespeichert",
      saving: "Speichert …",
      unsaved: "Ungespeichert",
      conflict: "Konflikt",
    },
    unreachable: "Der Server ist nicht erreichbar. Wir versuchen es weiter …",
    leaveHeading: "Ohne Speichern verlassen?",
    leaveWarning: "Bis Sie speichern, gibt es Ihre Änderungen nur in diesem Browser.",
    leave: "Trotzdem verlassen",
    saveAndLeave: "Speichern und verlassen",
    notSaved: "Ihre Änderungen ließen sich nicht speichern. Brechen Sie ab, um den Grund zu sehen.",
  },

  screens: {
    signedOut: {
      heading: "Sie sind abgemeldet",
      text: "Öffnen Sie Ihren Anmeldelink. Sie erhalten ihn von der Person, die diesen Server betreibt.",
    },
    expired: {
      heading: "Ihre Anmeldung ist abgelaufen",
      text: "Öffnen Sie einen neuen Anmeldelink. Sie erhalten ihn von der Person, die diesen Server betreibt.",
    },
    forbidden: {
      heading: "Sie haben keinen Zugriff auf dieses Dokument",
      text: "Bitten Sie die Person, die es verwaltet, um eine Einladung.",
    },
    deleted: {
      heading: "Dieses Dokument wurde gelöscht",
      text: "Jemand, der es verwaltet, hat es für alle gelöscht.",
    },
    notOperator: {
      heading: "Diese Seite ist der Verwaltung vorbehalten",
      text: "Sie erfordert eine Anmeldung als Admin aller Dokumente.",
    },
    invitationExpired: {
      heading: "Ihre Einladung ist abgelaufen",
      text: "Bitten Sie die Person, die Sie eingeladen hat, um einen neuen Link.",
    },
    invitationEnded: {
      heading: "Diese Einladung gilt nicht mehr",
      text: "Sie ist abgelaufen oder zurückgezogen, oder das Dokument wurde gelöscht. Bitten Sie um einen neuen Link.",
    },
    unsupported: {
      heading: "Dieses Dokument lässt sich hier nicht öffnen",
      text: "Die Adresse ist falsch, oder es gehört zu einer anderen Anwendung.",
    },
    unavailable: {
      heading: "Die Seite konnte nicht geladen werden",
      text: "Prüfen Sie Ihre Verbindung und versuchen Sie es erneut.",
    },
  },

  rescue: {
    heading: "Ihr ungespeicherter Text",
    copy: "Kopieren",
    download: "Herunterladen",
    discard: "Verwerfen",
    discardHeading: "Ungespeicherten Text verwerfen?",
    discardWarning: "Er wird aus diesem Browser entfernt. Das lässt sich nicht rückgängig machen.",
    fileName: "ungespeicherter-text.txt",
  },
};
