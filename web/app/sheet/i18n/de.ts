import type { SheetStrings } from "./en.js";

export const de: SheetStrings = {
  labels: {
    workbook: "Tabelle",
    editing: (name) => `${name} schreibt`,
    otherTab: "Sie schreiben in einem anderen Tab",
  },
  skip: "Zu den Zellen springen",
  someone: "Jemand",
  reader: "Sie können diese Tabelle lesen, aber nicht ändern.",
  exclusive: (name) => `${name} bearbeitet die Tabelle exklusiv. Sie können mitlesen.`,

  export: {
    xlsx: "Als XLSX exportieren",
    csv: "Dieses Blatt als CSV exportieren",
    working: "Die Datei wird berechnet und geschrieben …",
    done: (fileName) => `„${fileName}“ wurde heruntergeladen.`,
    failed: "Es wurde nichts exportiert.",
    savedOnly: "Der Export enthält den gespeicherten Stand, ohne Ihren ungespeicherten Text.",
  },

  history: {
    style: (place) => `Formatierung von ${place}`,
    layout: "Blätter, Zeilen oder Spalten",
  },

  unsaved: {
    heading: "Nicht gespeicherter Text",
    noPlace: "Gelöschte Zelle",
    cells: (place, count) => `${place} · ${count} Zellen`,
    restore: "Wieder einsetzen",
    restoreHere: "An der Auswahl einsetzen",
    discard: "Verwerfen",
  },

  notices: {
    blocked: (name) => `${name} schreibt gerade dort. Es wurde nichts geändert.`,
    blockedAt: (name, place) => `${name} schreibt gerade in ${place}. Es wurde nichts geändert.`,
    refused: (why) => `Ihre Änderung wurde nicht gespeichert. ${why}`,
    heldBy: (name) => `${name} schreibt gerade dort.`,
    interrupted: {
      locked: (name) => `${name} war in dieser Zelle schneller.`,
      changed: (name) => `${name} hat diese Zelle geändert, während Sie schrieben.`,
      removed: () => "Die Zelle, in der Sie schrieben, wurde gelöscht oder verbunden.",
      "read-only": () => "Sie können diese Tabelle nicht mehr bearbeiten.",
      expired: () => "Ihre Sperre auf der Zelle ist abgelaufen.",
      forced: (name) => `${name} hat Ihre Sperre auf der Zelle aufgehoben.`,
    },
    lockLost: "Sie haben Ihre Sperre auf der Zelle verloren.",
    kept: (what) => `${what} Ihr Text steht über den Zellen bereit.`,
    undoSkipped: "Was jemand anderes inzwischen geändert hat, bleibt, wie es ist.",
    unsupported: "Eine gemeinsame Tabelle kann das nicht speichern. Es wurde nichts geändert.",
    storageFailed:
      "Dieser Browser kann Ihren ungespeicherten Text nicht aufbewahren. Kopieren Sie ihn, bevor Sie die Seite schließen.",
  },
};
