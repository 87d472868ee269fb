import { type Document, parseDocument } from "../../markdown/document.js";
import { fenceAfter } from "../../markdown/fences.js";
import { withEmptiedLists } from "../../markdown/formatters.js";
import { splitLines, withoutLines } from "../../markdown/lines.js";
import { appendItems, emptyDocument, insertBlock } from "../../markdown/section-edits.js";
import { allSections, type Section, sectionToExtend, sectionTree } from "../../markdown/sections.js";
import { groupBy } from "../../text/groups.js";
import { ID_SEEDS, readEntries } from "../entry/entries.js";
import { type Entry, KIND_NAMES, type Kind, type PlacedEntry } from "../entry/entry.js";
import { renderEntry } from "../entry/entry-syntax.js";
import { headingsOf, KINDS } from "../entry/kinds.js";

export interface Promotion {
  entry: Entry;
  date: string;
  source: string;
}

const EMPTY = emptyDocument("Durable Memory", [
  ["Decisions", "What was settled, and why."],
  ["Preferences", "How the people here want things done."],
  ["Facts", "What is true of this project and its surroundings."],
  ["Pitfalls", "What went wrong before, and how to keep clear of it."],
]);

/** A folder's durable memory has the headings and the dates that a workspace's other tools know. */
export const EMPTY_LESSONS: string = `${["# Lessons Learned", "## Conventions", "## Bug Patterns", "## Preferences", "## Tool Usage", "## Architecture"].join("\n\n")}\n`;

const LESSON_HEADINGS: Partial<Record<Kind, string>> = {
  decision: "Architecture",
  fact: "Architecture",
  preference: "Preferences",
  pitfall: "Bug Patterns",
  risk: "Bug Patterns",
};

/** The entries of MEMORY.md, each with its date and source taken out of its text. */
export function readDurable(text: string): PlacedEntry[] {
  return durableEntries(parseDocument(text));
}

export function durableEntries(document: Document): PlacedEntry[] {
  return readEntries(document, ID_SEEDS.durable, "fact").map((entry) => {
    const [prefix = "", plainDate, date = plainDate] =
      /^(?:(\d{4}-\d\d-\d\d):|\*\*\[(\d{4}-\d\d-\d\d)\]\*\*)\s/.exec(entry.text) ?? [];
    const [suffix = "", source] = /\s\(source:\s`?([^()`\n]+)`?\)$/.exec(entry.text) ?? [];
    const bare = entry.text.slice(prefix.length, entry.text.length - suffix.length).trim();
    return { ...entry, text: bare || entry.text, at: entry.at ?? date, source };
  });
}

export function promote(
  text: string | undefined,
  promotions: readonly Promotion[],
  { asLessons = false } = {},
): string {
  let current = text?.trim() ? text : asLessons ? EMPTY_LESSONS : EMPTY;
  const document = parseDocument(current);
  const inOrder = KIND_NAMES.flatMap((kind) => promotions.filter(({ entry }) => entry.kind === kind));
  const additions = [...groupBy(inOrder, ({ entry }) => headingFor(entry.kind, asLessons))].map(([heading, group]) => ({
    heading,
    section: group[0] && sectionFor(document, group[0].entry.kind, asLessons),
    items: group.map((one) => renderPromotion(one, asLessons)),
  }));
  // From the bottom up, so that one parse serves for all: the lines above an addition keep their numbers.
  for (const { section, items } of additions.toSorted((a, b) => (b.section?.start ?? 0) - (a.section?.start ?? 0))) {
    if (section) current = appendItems({ ...document, ...splitLines(current) }, section, items);
  }
  for (const { heading, section, items } of additions) {
    if (!section)
      current = insertBlock({ ...document, ...splitLines(current) }, [`## ${heading}`, "", ...items.flat()]);
  }
  return current;
}

function headingFor(kind: Kind, asLessons: boolean): string | undefined {
  return asLessons ? LESSON_HEADINGS[kind] : KINDS[kind].durableHeading;
}

/** The section that fold adds entries of this kind to. */
export function sectionFor(document: Document, kind: Kind, asLessons: boolean): Section | undefined {
  const titles = asLessons ? [headingFor(kind, true) ?? kind] : headingsOf(kind);
  return sectionToExtend(allSections(sectionTree(document)), titles);
}

function renderPromotion({ entry, date, source }: Promotion, asLesson: boolean): string[] {
  const lines = entry.text.split("\n");
  // A code fence must begin and end on lines of its own.
  const [opening, closing] = [fenceAfter(lines[0] ?? "") ? "\n" : " ", lines.length > 1 ? "\n" : " "];
  return renderEntry({
    ...entry,
    done: undefined,
    text: `${asLesson ? `**[${date}]**` : `${date}:`}${opening}${entry.text}${closing}(source: ${source})`,
  });
}

export function removeDurable(text: string, doomed: (entry: PlacedEntry) => boolean): string {
  const document = parseDocument(text);
  const items = durableEntries(document).filter(doomed);
  return items.length > 0 ? withoutLines(document, withEmptiedLists(document, items)) : text;
}
