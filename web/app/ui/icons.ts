const CIRCLE = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0";

/** Strokes on a grid of 24 by 24. */
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
  article: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  back: "M19 12H5M11 6l-6 6 6 6",
  bold: "M7 5h6a3.5 3.5 0 0 1 0 7H7zM7 12h7a3.5 3.5 0 0 1 0 7H7z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m7 10 5 5 5-5",
  clock: `${CIRCLE}M12 7v5l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  code: "m8 7-5 5 5 5M16 7l5 5-5 5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  count: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  eye: "M2 12q4-7 10-7t10 7q-4 7-10 7T2 12M9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  form: "M4 5h16v5H4zM4 14h16v5H4z",
  globe: `${CIRCLE}M3 12h18M12 3q-7 9 0 18 7-9 0-18`,
  image: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01",
  info: `${CIRCLE}M12 11v5.5M12 7.8V8`,
  italic: "M10 5h8M6 19h8M14 5l-4 14",
  key: "M3 16a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M11 13l9-9M16.5 7.5l3 3",
  link: "m9.5 14.5 5-5M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  more: "M4 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M11 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M18 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0",
  offline: `${CIRCLE}M5.7 5.7l12.6 12.6`,
  online: "M3 9.5q9-8 18 0M6.5 13.5q5.5-5 11 0M12 18h.01",
  pen: "m4 20 1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  people: "M5.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2.5 20a6.5 5.5 0 0 1 13 0M19 8v6M16 11h6",
  plus: "M12 5v14M5 12h14",
  redo: "m15 5 5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3",
  sheet: "M4 4h16v16H4zM4 9.5h16M4 14.8h16M10 4v16",
  signOut: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  strike: "M4 12h16M16.5 7.5C16 4 7.5 4 7.5 8q0 2.5 4.5 4t4.5 4c0 4-8.5 4-9.5.5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  underline: "M7 4v7a5 5 0 0 0 10 0V4M5 20h14",
  undo: "m9 5-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  unlock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 7.7-1.5",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
};

export type IconName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

/** An icon is decoration: whatever shows one also has a text or a label. */
export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
