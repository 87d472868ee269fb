import { isOneComment } from "../../markdown/comments.js";
import { parseListItem } from "../../markdown/list-item.js";
import { cellsIn } from "../../markdown/tables.js";
import { outsideCode } from "../../text/code-spans.js";
import { comparableText } from "../../text/compare.js";
import { findDate } from "../../text/dates.js";
import { LetterPattern } from "../../text/letter-pattern.js";
import { itemKey } from "../basics/item-key.js";
import { nextOf, type Part, previousOf, remembered } from "./outline.js";

// The traits that identify a part, from the most certain to the least: its id, key, serial number and label.

const LABEL = new LetterPattern(
  String.raw`^(?:\*\*([^*]{1,80})\*\*|\x60([^\x60]{1,80})\x60|\[([^\]]{1,80})\][(:]|((?:[\p{L}\d_./-]+ ){0,3}[\p{L}\d_./-]+):\s)`,
);
const TICKET = String.raw`(?!P\d\b)[A-Z]{1,10}(?:-[A-Z]{1,10}){0,2}-?\d+(?:[.-]\d+)*[a-z]?|#\d+`;
const VERSION = String.raw`v?\d+(?:\.\d+)+(?:-[a-z][\w.]*)?`;
const NAMED_NUMBER = String.raw`\p{Lu}\p{Ll}+ #?\d{1,5}(?:\.\d+)*[a-z]?`;
const SERIALS: Partial<Record<Part["kind"], LetterPattern>> = {
  section: new LetterPattern(String.raw`^(?:${TICKET}|${VERSION}|${NAMED_NUMBER}|\d{1,4}(?=[.):] ))(?![\w-]|:\d)`),
  row: new LetterPattern(String.raw`^(?:${TICKET}|${VERSION}|\d{1,6})(?=[\]*\x60]|$)`),
  item: new LetterPattern(String.raw`^(?:${TICKET}|${NAMED_NUMBER})(?=[:.)\]*\x60](?!\d)| [-–—(])`),
};
const EMPTINESS = /^[\W_]*(?:none|nothing|empty|n\/a|tbd|no \w+ yet)(?![a-z])/i;

/** An entry's id. Its comment may stand on a nested line, and still belongs to the outermost item. */
export function idOf({ kind, parent, text, rules }: Part): string | undefined {
  return kind === "item" && parent?.kind === "section" ? rules.entryIds(text).at(-1) : undefined;
}

/** A part's own text, less what may change while it stays the same part. */
export const keyOf = remembered((part) => {
  if (part.kind === "section") return `section ${comparableText(withoutTitleCase(part.title))}`;
  if (part.kind === "item") return `item ${itemKey(part.head)}`;
  if (part.kind === "table" || part.kind === "row") return `${part.kind} ${cellsOf(part).join("|")}`;
  return `${part.kind} ${isCode(part) ? part.head : comparableText(part.head)}`;
});

export const isCode = ({ kind }: Part): boolean => kind === "fence" || kind === "code";

/** "Next Steps", "Next steps" and "NEXT STEPS" are one heading. */
function withoutTitleCase(title: string): string {
  return outsideCode(title, (prose) =>
    prose.replaceAll(/(?<!\S)\p{Lu}(?:\p{Ll}+|\p{Lu}+)(?=[\s:,]|$)/gu, (word) => word.toLowerCase()),
  );
}

/** The cells of a row, or of a table's header. */
export function cellsOf({ head }: Part): string[] {
  return cellsIn(head.slice(0, head.indexOf("\n")));
}

/** How a part begins: a heading's text, a row's first cell, or the first line without its bullet. */
export function openingOf(part: Part): string {
  if (part.kind === "section") return part.title;
  if (part.kind === "row") return cellsOf(part)[0] ?? "";
  return parseListItem(part.head.slice(0, Math.min(part.head.indexOf("\n") + 1, 200))).content;
}

/** The number that a part goes by: `ADR-12`, `1.4.0`, `Phase 3`. */
export const serialOf = remembered((part) => {
  const opening = openingOf(part).replace(/^[^\p{L}\d#]+/u, "");
  const serial = SERIALS[part.kind]?.exec(opening)?.[0];
  return serial && findDate(opening)?.index !== 0 ? `${part.kind} ${serial.replace(/^v/, "")}` : undefined;
});

/** The name that a part leads with: a row's first cell, `**Name**`, `` `name` ``, a link or `Name:`. Never a date. */
export const labelOf = remembered((part) => {
  if (part.kind !== "row" && part.kind !== "item" && part.kind !== "paragraph") return undefined;
  const opening = openingOf(part);
  const date = findDate(opening);
  const dated = date !== undefined && date.index <= 3;
  const rest = dated ? opening.slice(date.index + date.text.length).replace(/^[\])*:]*\s[\s–—-]*/, "") : opening;
  const label = part.kind === "row" && !dated ? opening : lineLabel(rest);
  return label && /[\p{L}\d]/u.test(label) ? `${part.kind} ${comparableText(label)}` : undefined;
});

export function lineLabel(line: string): string | undefined {
  return LABEL.exec(line)?.slice(1).find(Boolean)?.replace(/:$/, "");
}

/** The date in a heading, or the one that an item, row or paragraph leads with. */
export const dateOfPart = remembered((part) => {
  const date = findDate(part.kind === "row" ? part.head : openingOf(part));
  return date && (part.kind === "section" || date.index <= 30) ? date.time : undefined;
});

export function ordinalOf(part: Part): string | undefined {
  return part.kind === "item" ? parseListItem(part.head).number : undefined;
}

/** Some lists give every item the number 1. */
export function isNumberedAlike(part: Part): boolean {
  return [previousOf(part), nextOf(part)].some((other) => other && ordinalOf(other) === ordinalOf(part));
}

/** Stands for content that is not there yet: a lone comment, or a few words such as "None yet". */
export function isPlaceholder(part: Part): boolean {
  const alone = part.parent?.children.length === 1;
  if (part.kind === "html") return alone && isOneComment(part.head);
  if (part.kind === "section" || part.text.length >= 80) return false;
  // Beside other text, only italics or brackets tell "Nothing yet" from a sentence that happens to begin so.
  return EMPTINESS.test(openingOf(part)) && (alone || /^[_*(]/.test(openingOf(part)));
}

/** A paragraph that introduces what follows it: it ends in a colon, or is all bold. */
export function isCaption(part: Part): boolean {
  return part.kind === "paragraph" && /:[*_]*$|^\*\*[^*]+\*\*$/.test(part.head.trim());
}

/** The caption that an item's list stands under. */
export function captionOf(part: Part): Part | undefined {
  return part.kind === "item" && part.parent ? captionsIn(part.parent)[part.index] : undefined;
}

const captionsIn = remembered(({ children }) => {
  let caption: Part | undefined;
  return children.map((child) => {
    if (child.kind !== "item") caption = isCaption(child) ? child : undefined;
    return caption;
  });
});

/** Whether both parts have this trait, with different values. */
export function differIn(trait: (part: Part) => unknown, a: Part, b: Part): boolean {
  const first = trait(a);
  return first !== undefined && trait(b) !== undefined && first !== trait(b);
}

/** Whether two parts have different ids, numbers or labels, and so cannot be versions of one thing. */
export function areDistinct(a: Part, b: Part): boolean {
  return differIn(idOf, a, b) || differIn(serialOf, a, b) || (a.kind !== "paragraph" && differIn(labelOf, a, b));
}
