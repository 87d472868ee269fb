import { trailingComments, withoutComments } from "../../markdown/comments.js";
import { parseListItem } from "../../markdown/list-item.js";
import { comparableText } from "../../text/compare.js";

const DATE = String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?`;
const DATE_NOTE = String.raw`[[(](?:\p{L}+:? ){0,2}${DATE}[\])]:?|${DATE}:?`;
const TAG = String.raw`[#@]\p{L}[\p{L}\p{N}_/-]*|\[[\p{L}\p{N}_-]{1,20}\]|\(source: [^()]*\)`;
const SIGN = String.raw`[✅✔☑✓❌⬜🔲]\uFE0F?`;
const NOTE = `(?:${DATE_NOTE}|${TAG}|${SIGN})`;

const DATE_NOTES = new RegExp(DATE_NOTE, "gu");
const TAGS = new RegExp(String.raw`(?<=^|\s)(?:${TAG})(?=\s|$)`, "gu");
const DECORATIONS = new RegExp(`~~|${SIGN}`, "gu");
const LEADING_NOTES = new RegExp(`^(?:${NOTE} ){0,8}`, "u");
const TRAILING_NOTES = new RegExp(`(?: ${NOTE}){1,8}$`, "u");

/** What makes two list items the same item: their text without bullet, checkbox, dates, tags or comments. */
export function itemKey(item: string): string {
  const text = comparableText(withoutComments(parseListItem(item).content, " ").replaceAll(DECORATIONS, ""));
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
  const { marker: bullet, checkbox, content: rest } = parseListItem(item);
  const content = rest.trimEnd();
  const comment = trailingComments(content);
  const visible = content.slice(0, content.length - comment.length);
  const before = LEADING_NOTES.exec(visible)?.[0] ?? "";
  const after = TRAILING_NOTES.exec(visible.slice(before.length))?.[0] ?? "";
  const wording = visible.slice(before.length, visible.length - after.length);
  return { bullet, checkbox, before, wording, after, comment, ending: rest.slice(content.length) };
}
