// What an article may contain. The hub has the same list, and one set of cases tests both.

export const TEXT_TYPES = ["paragraph", "headline", "teaser", "subheading", "quote"] as const;
const PLAIN_MARKS = ["bold", "italic", "underline", "strike", "code"] as const;
export const IMAGE_SIZES = ["small", "normal", "wide"] as const;
export const DEEPEST_INDENT = 3;
const LONGEST_URL = 4096;

/** A part, or a node or mark within it, as ProseMirror writes it in JSON. */
export type Value = {
  type: string;
  pos?: string;
  text?: string;
  attrs?: Record<string, string | number | boolean>;
  marks?: Value[];
  content?: Value[];
};

type Check = (value: unknown) => boolean;

export function isLinkUrl(url: unknown): url is string {
  return (
    typeof url === "string" &&
    /^(https?:\/\/[^/\\?#]|mailto:.|tel:.)/is.test(url) &&
    !/[^!-~\u0080-\uffff]/.test(url) &&
    new TextEncoder().encode(url).length <= LONGEST_URL
  );
}

export function isImageUrl(url: unknown): url is string {
  return isLinkUrl(url) && /^http/i.test(url);
}

function oneOf(...choices: readonly unknown[]): Check {
  return (value) => choices.includes(value);
}

function anyOf(...checks: Check[]): Check {
  return (value) => checks.some((check) => check(value));
}

function listOf(check: Check, shortest = 0): Check {
  return (value) => Array.isArray(value) && value.length >= shortest && value.every(check);
}

function object(required: Record<string, Check>, optional: Record<string, Check> = {}): Check {
  const checks = new Map(Object.entries({ ...required, ...optional }));
  return (value) =>
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    Object.keys(required).every((name) => name in value) &&
    Object.entries(value).every(([name, field]) => checks.get(name)?.(field));
}

const string: Check = (value) => typeof value === "string";
const noAttrs = object({});

const markList = listOf(
  anyOf(
    object({ type: oneOf(...PLAIN_MARKS) }, { attrs: noAttrs }),
    object({ type: oneOf("link"), attrs: object({ href: isLinkUrl }) }),
  ),
);

const marks: Check = (value) =>
  markList(value) &&
  (value as Value[]).every(
    ({ type }, index, all) => index === all.findIndex((mark) => mark.type === type),
  );

const inline = listOf(
  anyOf(
    object(
      { type: oneOf("text"), text: (text) => string(text) && text !== "" },
      { marks, attrs: noAttrs },
    ),
    object({ type: oneOf("hardBreak") }, { marks, attrs: noAttrs }),
  ),
);

const indent = oneOf(...Array(DEEPEST_INDENT + 1).keys());
const item = object(
  { type: oneOf("listItem") },
  { attrs: object({}, { indent }), content: inline },
);
const listAttrs = object({}, { ordered: oneOf(true, false) });
const imageAttrs = object(
  {},
  { src: anyOf(oneOf(""), isImageUrl), alt: string, size: oneOf(...IMAGE_SIZES) },
);

const part = anyOf(
  object({ type: oneOf(...TEXT_TYPES) }, { pos: string, attrs: noAttrs, content: inline }),
  object({ type: oneOf("list"), content: listOf(item, 1) }, { pos: string, attrs: listAttrs }),
  object({ type: oneOf("image") }, { pos: string, attrs: imageAttrs, content: inline }),
);

export function isAllowed(value: unknown): value is Value {
  return part(value);
}
