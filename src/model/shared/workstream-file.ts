import { type Block, type Document, parseDocument } from "../../markdown/document.js";
import { editLines, type Lines, linesIn, splitLines, withoutEnding } from "../../markdown/lines.js";
import { appendItems, contentBlocks, insertBlock, restyle } from "../../markdown/section-edits.js";
import { allSections, findSection, sectionToExtend, sectionTree } from "../../markdown/sections.js";
import { comparableText, compareText, unwrapped } from "../../text/compare.js";
import { oneLine } from "../../text/display.js";
import { addTo, groupBy } from "../../text/groups.js";
import { dateOf } from "../../text/time.js";
import { ID_SEEDS, readEntries } from "../entry/entries.js";
import type { Entry } from "../entry/entry.js";
import { repeats } from "../entry/entry-digest.js";
import { entryAt, renderEntry } from "../entry/entry-syntax.js";
import { asItem, escapeText } from "../entry/escaping.js";
import { headingsOf, KINDS } from "../entry/kinds.js";
import { isSameItem, type WorkItem, type Workstream } from "./workstream.js";

const STATUS_LINE = /^((?:[-*+] +)?\**Status\*{0,3}) *(?:[([](\d{4}-\d\d-\d\d)[)\]])?\*{0,3}:(?:\*\*)? *(.*)$/is;
const LEADING_DATE = /^\**[[(]?(\d{4}-\d\d-\d\d)[\])]?\**:?\s*(?:[-–—]\s+)?/;

const SUPERSEDED = /~~ \(superseded by [\w.-]+\)$/;

type DatedStatus = NonNullable<Workstream["status"]>;

export function newWorkstream(slug: string, date: string): string {
  return `# Workstream: ${slug}\n\nStarted: ${date}\n\n## Status\n\n## Open Items\n\n## Decisions\n`;
}

/** Every checkbox, under any heading and at any depth, with its zero-based line. */
export function readItems(document: Document): (WorkItem & { line: number })[] {
  const listItemsIn = (blocks: readonly Block[]): Block[] =>
    blocks.flatMap((block) => [...(block.type === "item" ? [block] : []), ...listItemsIn(block.children)]);
  return listItemsIn(document.blocks).flatMap(({ start, end, children }) => {
    const { text, done } = entryAt(document, { start, end: children[0]?.end ?? end });
    return done === undefined || text === "" ? [] : [{ text: titleOf(text), done, line: start }];
  });
}

/** Text that was pasted from a web page has no-break spaces. */
function itemsIn(source: string): ReturnType<typeof readItems> {
  return readItems(parseDocument(source.replaceAll("\u00A0", " ")));
}

/** An item's title is its first paragraph. */
export function titleOf(text: string): string {
  return unwrapped(text.split(/\n[^\S\n]*(?:\n|[-*+] )/, 1)[0] ?? "");
}

/** From a `Status:` line, or else the latest statement under a Status heading. */
export function readStatus(document: Document): Workstream["status"] {
  const [, , labelDate, stated] = STATUS_LINE.exec(lineAt(document, statusLine(document))) ?? [];
  const { text = "", date = labelDate } = (stated === undefined ? latestStatement(document) : dated(stated)) ?? {};
  return text ? { text, date } : undefined;
}

function latestStatement(document: Document): (DatedStatus & { block: Block }) | undefined {
  const section = findSection(document, headingsOf("status"));
  const blocks = (section ? contentBlocks(document, section) : []).flatMap((block) =>
    block.type === "list" ? block.children : [block],
  );
  const statements = blocks.map((block) => ({ block, ...dated(entryAt(document, block).text) }));
  return statements.sort((a, b) => compareText(b.date, a.date))[0];
}

function dated(whole: string): DatedStatus {
  const [prefix = "", date] = LEADING_DATE.exec(whole) ?? [];
  return { text: oneLine(whole.slice(prefix.length)), date };
}

/** It replaces the last dated statement, unless that is of a later day. What else stands under the heading stays. */
export function setStatus(source: string, status: Pick<Entry, "text"> | Entry, date: string): string {
  const document = parseDocument(source);
  if ((readStatus(document)?.date ?? "") > date) return source;
  const text = withDay(status.text, date);
  const start = statusLine(document);
  const [, label] = STATUS_LINE.exec(lineAt(document, start)) ?? [];
  if (label) {
    const closed = label.includes("**") && !label.endsWith("**") ? `${label}**` : label;
    return editLines(document, [{ start, end: start + 1, lines: [`${closed}: ${escapeText(text)}`] }]);
  }
  const lines = "id" in status ? renderEntry({ ...status, text }) : [asItem(text)];
  const section = findSection(document, headingsOf("status"));
  const latest = latestStatement(document);
  if (latest?.date) return editLines(document, [{ ...latest.block, lines }]);
  if (section) return appendItems(document, section, [lines]);
  const firstSection = document.blocks.filter(({ type }) => type === "heading")[1];
  return insertBlock(document, [headingLike(document, KINDS.status.heading), "", ...lines], firstSection?.start);
}

/** A follow-up that an item says already is not added again. */
export function addItems(source: string, followups: readonly Entry[]): string {
  if (followups.length === 0) return source;
  let [text, waiting]: [string, string[][]] = [source, []];
  const [items, entries] = [new Map<string, WorkItem[]>(), new Map<string, Entry[]>()];
  function takeIn(part: string): void {
    for (const item of itemsIn(part)) addTo(items, comparableText(item.text), item);
    for (const entry of entriesIn(part)) addTo(entries, comparableText(entry.text), entry);
  }
  takeIn(source);
  for (const entry of followups) {
    const title = titleOf(entry.text);
    const wordsAlone = { kind: entry.kind, text: entry.text, evidence: [] };
    const isBare = unwrapped(entry.text) === title && repeats(entry, wordsAlone);
    const twins = entries.get(comparableText(entry.text)) ?? [];
    const saysAll = isBare || twins.some((listed) => listed.done === entry.done && repeats(entry, listed));
    // Work recurs: an item that was ticked does not stand for a new one in the same words.
    const listed = (items.get(comparableText(title)) ?? []).filter((item) => !item.done || entry.done);
    if (listed.length === 0 || !(entry.done || saysAll)) {
      const lines = renderEntry({ ...entry, done: entry.done ?? false });
      waiting.push(lines);
      takeIn(lines.join("\n"));
    } else if (entry.done && listed.some(({ done }) => !done)) {
      [text, waiting] = [tickItem(appendUnder(text, "followup", waiting), title), []];
      items.clear();
      entries.clear();
      takeIn(text);
    }
  }
  return appendUnder(text, "followup", waiting);
}

export function listsItem(source: string, title: string): boolean {
  return itemsIn(source).some(({ text }) => isSameItem(text, title));
}

/** An item that is not listed, because the session that opened it has not landed, is added as done. */
export function tickItem(source: string, title: string): string {
  const document = parseDocument(source);
  const listed = itemsIn(source).filter(({ text }) => isSameItem(text, title));
  if (listed.length === 0) return appendUnder(source, "followup", [[`- [x] ${escapeText(unwrapped(title))}`]]);
  return tickLines(
    document,
    listed.filter(({ done }) => !done).map(({ line }) => line),
  );
}

/** Ticks the open items that have one of these ids. `name` is the file's, from which hand-typed items get theirs. */
export function tickEntries(source: string, name: string, ids: ReadonlySet<string>): string {
  if (!/\[\s\]/.test(source)) return source;
  const entries = readEntries(parseDocument(source.replaceAll("\u00A0", " ")), ID_SEEDS.workstream(name));
  const open = entries.filter(({ id, done }) => done === false && ids.has(id));
  return tickLines(
    splitLines(source),
    open.map(({ start }) => start),
  );
}

function tickLines(source: Lines, lines: readonly number[]): string {
  const ticked = (line: number) => lineAt(source, line).replace(/\[\s\]/, "[x]");
  return editLines(
    source,
    lines.map((line) => ({ start: line, end: line + 1, lines: [ticked(line)] })),
  );
}

/** A decision with no time of its own gets the day of `startedAt`. */
export function addDecisions(source: string, decisions: readonly Entry[], startedAt: string): string {
  if (decisions.length === 0) return source;
  const listed = entriesIn(source).map((entry): Entry => ({ ...entry, text: withoutDay(entry.text) }));
  const [ids, byText] = [new Set(listed.map(({ id }) => id)), groupBy(listed, ({ text }) => comparableText(text))];
  const items: string[][] = [];
  for (const decision of decisions) {
    const stated = { ...decision, text: unwrapped(decision.text) };
    const key = comparableText(stated.text);
    if (ids.has(decision.id) || byText.get(key)?.some((twin) => repeats(stated, twin))) continue;
    addTo(byText, key, stated);
    items.push(renderEntry({ ...decision, text: withDay(decision.text, dateOf(decision.at ?? startedAt)) }));
  }
  return appendUnder(source, "decision", items);
}

/** Strikes out each decision that has a successor, and names that. */
export function markSuperseded(source: string, successorOf: (id: string) => string | undefined): string {
  const edits = entriesIn(source).flatMap((entry) => {
    const text = withoutDay(entry.text);
    const successor = entry.kind === "decision" && entry.stamped && !SUPERSEDED.test(text) && successorOf(entry.id);
    if (!successor) return [];
    const marked = `${entry.text.slice(0, -text.length)}~~${text}~~ (superseded by ${successor})`;
    const lines = renderEntry({ ...entry, text: marked });
    return [{ ...entry, lines: restyle(lines, lineAt(splitLines(source), entry.start), 0) }];
  });
  return editLines(splitLines(source), edits);
}

const entriesIn = (source: string) => readEntries(parseDocument(source), "");

const withDay = (text: string, date: string) => `[${date}] ${unwrapped(text)}`;

/** A status or a decision without the date that fold puts before it. */
export function withoutDay(text: string): string {
  return text.replace(/^\[\d{4}-\d\d-\d\d\] (?=\S)/, "");
}

function appendUnder(source: string, kind: "followup" | "decision", items: readonly string[][]): string {
  if (items.length === 0) return source;
  const document = parseDocument(source);
  const title = kind === "followup" ? "Open Items" : "Decisions";
  const section = sectionToExtend(allSections(sectionTree(document)), [title, ...headingsOf(kind)]);
  if (section) return appendItems(document, section, items);
  return insertBlock(document, [headingLike(document, title), "", ...items.flat()]);
}

/** At the level of the file's other sections. */
function headingLike({ blocks }: Document, title: string): string {
  const [top, first] = blocks.filter(({ type }) => type === "heading");
  return `${"#".repeat(Math.min(6, first?.level ?? (top?.level ?? 1) + 1))} ${title}`;
}

/** Above the sections, where a line of that form speaks for the whole workstream. -1 if there is none. */
function statusLine(document: Document): number {
  const end = document.blocks.filter(({ type }) => type === "heading")[1]?.start ?? document.lines.length;
  const prose = document.blocks.filter(({ type, start }) => start < end && (type === "paragraph" || type === "list"));
  for (const block of prose) {
    const offset = linesIn(document, block).findIndex((line) => STATUS_LINE.test(line));
    if (offset >= 0) return block.start + offset;
  }
  return -1;
}

function lineAt({ lines }: Lines, index: number): string {
  return withoutEnding(lines[index] ?? "");
}
