import { trailingComments, withoutComments } from "../../markdown/comments.js";
import { parseListItem } from "../../markdown/list-item.js";
import { CODE, outsideCode, splitAtCode } from "../../text/code-spans.js";
import { comparableText, withoutFullStop } from "../../text/compare.js";
import { LetterPattern } from "../../text/letter-pattern.js";

const DATE = String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?`;
const DATE_NOTE = String.raw`[[(](?:\p{L}+:? ){0,2}${DATE}[\])]:?|${DATE}:?`;
const TAG = String.raw`#\p{L}[\p{L}\p{N}_/-]*|@\p{L}[\p{L}\p{N}_-]*|\[[\p{L}\p{N}_-]{1,20}\]|\(source: [^()]*\)`;
const SIGN = String.raw`[✅✔☑✓❌⬜🔲]\uFE0F?`;
const NOTE = `(?:${DATE_NOTE}|${TAG}|${SIGN})`;

const NOTES = new LetterPattern(String.raw`${DATE_NOTE}|(?<=^|\s)(?:${TAG})(?=\s|$)|~~|${SIGN}`, "g");
const MAY_HAVE_NOTES = new RegExp(String.raw`\d{4}-|[#@[(~]|^[-–—:]|${SIGN}`, "u");
const LEADING_NOTES = new LetterPattern(`^(?:${NOTE} ){0,8}`);
const TRAILING_NOTES = new LetterPattern(`(?: ${NOTE}){1,8}$`);

/** What makes two list items the same item: their text without bullet, checkbox, comments or notes. See `notesAgree`. */
export function itemKey(item: string): string {
  return comparableText(withoutNotes(item));
}

/** An item's words, without its bullet, checkbox, comments, dates, tags or signs. One that has nothing else keeps them. */
export function withoutNotes(item: string): string {
  const text = visibleText(item);
  if (!MAY_HAVE_NOTES.test(text)) return text;
  const rest = outsideCode(text, (prose) =>
    withoutFullStop(prose).replaceAll(NOTES.for(prose), (note) => (note === "~~" ? "" : " ")),
  );
  return rest.trim().replace(/^[-–—:] /, "") || text;
}

/**
 * An item may gain a date, a tag or a sign and stay the same item. Where each of two has one that the other lacks, as
 * in "Ask @ann" and "Ask @bob", that is what they are about.
 */
export function notesAgree(a: string, b: string): boolean {
  const [first, second] = [notesOf(a), notesOf(b)];
  return [...first].every((note) => second.has(note)) || [...second].every((note) => first.has(note));
}

function notesOf(item: string): Set<string> {
  const prose = splitAtCode(visibleText(item))
    .filter((_, index) => index % 2 === 0)
    .join(CODE);
  return new Set(
    withoutFullStop(prose)
      .match(NOTES.for(prose))
      ?.map((note) => /\d{4}-\d\d-\d\d[T :\d]*\d|\d{4}-\d\d-\d\d/.exec(note)?.[0] ?? note),
  );
}

function visibleText(item: string): string {
  const { marker, content } = parseListItem(item);
  const text = withoutComments(content, " ").trim();
  return text.includes("\n") ? text.replaceAll(`\n${" ".repeat(marker.length)}`, "\n") : text;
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
