import { fenceAfter } from "../../markdown/fences.js";
import { type LineRange, type Lines, linesIn } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { unwrapped } from "../../text/compare.js";
import type { Entry } from "./entry.js";
import { DETAIL_START, escapeText, normalizeText, unescapeText } from "./escaping.js";
import { metadataComment, readMetadata, withoutMetadata } from "./metadata.js";

const DETAIL = new RegExp(String.raw`^\s*${DETAIL_START}\s*(.*)$`, "s");
const PLAIN_DETAIL = /^\s*[-*+] (Why|Evidence): *(.*)$/s;

type ReadItem = Omit<Entry, "id" | "kind"> & Partial<Entry>;

/** The lines of a `- ` list item. */
export function renderEntry(entry: Entry): string[] {
  const checkbox = entry.done === undefined ? "" : `[${entry.done ? "x" : " "}] `;
  const text = `${checkbox}${escapeText(entry.text)}`.split("\n");
  const details = [
    ...(entry.why ? [`- Why: ${escapeText(unwrapped(entry.why))}`] : []),
    ...entry.evidence.map((evidence) => `- Evidence: ${escapeText(unwrapped(evidence))}`),
  ];
  const lines = [...text, ...details].map((line, index) => (index === 0 ? `- ${line}` : line && `  ${line}`));
  return withMetadata(lines, entry, text.length > 1 && details.length === 0);
}

/** Gives an item typed by hand its id, and changes nothing else about it. */
export function stampItem(lines: readonly string[], entry: Entry): string[] {
  const last = lines.length > 1 ? (lines.at(-1) ?? "").trimStart() : "";
  return withMetadata(lines.map(withoutMetadata), entry, last.startsWith("|") || fenceAfter(last) !== undefined);
}

function withMetadata(lines: readonly string[], entry: Entry, onOwnLine: boolean): string[] {
  const comment = metadataComment(entry);
  if (onOwnLine) return [...lines, " ".repeat(parseListItem(lines[0] ?? "").marker.length) + comment];
  return [...lines.slice(0, -1), `${lines.at(-1)} ${comment}`];
}

/** Reads the list item on these lines. One that was typed by hand has no id and no kind. */
export function entryAt(document: Lines, range: LineRange): ReadItem {
  return readItem(document, range, DETAIL);
}

/** The reading that ids are derived from, which must never change. A reason with no-break spaces is text in it. */
export function entryForId(document: Lines, range: LineRange): ReadItem {
  return readItem(document, range, PLAIN_DETAIL);
}

function readItem(document: Lines, range: LineRange, detail: RegExp): ReadItem {
  const [first = "", ...others] = linesIn(document, range);
  const width = parseListItem(first).marker.length;
  const unindented = (line: string) => line.replace(/^ +|^\t/, (indent) => indent.slice(width || 1));
  const { rest, metadata } = readMetadata([first.slice(width), ...others.map(unindented)].join("\n"));

  const body = normalizeText(rest).split("\n");
  const details = body.splice(
    Math.max(
      body.findLastIndex((line) => !detail.test(line)),
      0,
    ) + 1,
  );
  const valuesOf = (label: string) =>
    details
      .map((line) => detail.exec(line) ?? [])
      .flatMap(([, found, value = ""]) => (found === label ? unescapeText(value) : []));
  // The checkbox is read once the comment is out of the way. After a second bullet it is a nested item's.
  const opening = parseListItem(body.join("\n"));
  const done = opening.marker === "" ? opening.done : undefined;
  const item = {
    text: unescapeText((done === undefined ? body.join("\n") : opening.content).trim()),
    why: valuesOf("Why").join(" ") || undefined,
    evidence: valuesOf("Evidence"),
    supersedes: [],
    buildsOn: [],
    done,
  };
  return Object.assign(item, metadata);
}
