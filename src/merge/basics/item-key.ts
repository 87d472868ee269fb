import { comparableText } from "../../text/text.js";

const BULLET = String.raw`[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?`;
const CHECKBOX = String.raw`(?:\[[ xX~/-]\][ \t]+)?`;
const DATE = String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?`;
const DATE_NOTE = String.raw`[[(](?:\p{L}+:? ){0,2}${DATE}[\])]:?|${DATE}:?`;
const TAG = String.raw`[#@]\p{L}[\p{L}\p{N}_/-]*|\[[\p{L}\p{N}_-]{1,20}\]|\(source: [^()]*\)`;
const SIGN = String.raw`[✅✔☑✓❌⬜🔲]\uFE0F?`;
const NOTE = `(?:${DATE_NOTE}|${TAG}|${SIGN})`;

const MARKER = new RegExp(`^(${BULLET})(${CHECKBOX})`);
const COMMENTS = /<!--(?:(?!<!--)[\s\S])*?-->/g;
const DATE_NOTES = new RegExp(DATE_NOTE, "gu");
const TAGS = new RegExp(String.raw`(?<=^|\s)(?:${TAG})(?=\s|$)`, "gu");
const DECORATIONS = new RegExp(`~~|${SIGN}`, "gu");
const LEADING_NOTES = new RegExp(`^(?:${NOTE} ){0,8}`, "u");
const TRAILING_NOTES = new RegExp(`(?: ${NOTE}){1,8}$`, "u");
const TRAILING_COMMENT = / ?<!--[^<>]*-->$/;

/** A line without its bullet, number and checkbox. */
export function unmarked(item: string): string {
  return item.slice(MARKER.exec(item)?.[0].length);
}

/** What makes two list items the same item: their text without bullet, checkbox, dates, tags or comments. */
export function itemKey(item: string): string {
  const text = comparableText(unmarked(item).replaceAll(COMMENTS, " ").replaceAll(DECORATIONS, ""));
  const hasNotes = /\d{4}-|[#@[(]|\.$/.test(text);
  const rest = hasNotes ? comparableText(text.replaceAll(DATE_NOTES, " ").replaceAll(TAGS, " ")) : text;
  const bare = rest.replace(/^[-–—:] /, "");
  return bare === "" ? text : bare;
}

/** The parts of an item that change independently of each other. In this order they make up its text. */
export const FACETS = ["bullet", "checkbox", "before", "wording", "after", "comment", "ending"] as const;
export type Facets = Record<(typeof FACETS)[number], string>;

/** `before` and `after` are the dates and tags around the wording. */
export function facetsOf(item: string): Facets {
  const [marker = "", bullet = "", checkbox = ""] = MARKER.exec(item) ?? [];
  const content = item.slice(marker.length).trimEnd();
  const comment = content.endsWith("-->") ? (TRAILING_COMMENT.exec(content)?.[0] ?? "") : "";
  const visible = content.slice(0, content.length - comment.length);
  const before = LEADING_NOTES.exec(visible)?.[0] ?? "";
  const after = TRAILING_NOTES.exec(visible.slice(before.length))?.[0] ?? "";
  const wording = visible.slice(before.length, visible.length - after.length);
  return { bullet, checkbox, before, wording, after, comment, ending: item.slice(marker.length + content.length) };
}
