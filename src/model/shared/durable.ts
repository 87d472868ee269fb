import { parseDocument } from "../../markdown/document.js";
import { editLines } from "../../markdown/lines.js";
import { appendItems, insertBlock } from "../../markdown/section-edits.js";
import { findSection } from "../../markdown/sections.js";
import { readEntries } from "../entry/entries.js";
import { type Entry, KIND_NAMES, type Kind, type PlacedEntry } from "../entry/entry.js";
import { renderEntry } from "../entry/entry-syntax.js";
import { headingsOf, KINDS } from "../entry/kinds.js";

/** A line of MEMORY.md, with its date and source taken out of the text. */
export interface DurableEntry extends PlacedEntry {
  /** The session that it was folded from. A line typed by hand has none. */
  source: string | undefined;
}

export interface Promotion {
  entry: Entry;
  date: string;
  source: string;
}

const EMPTY = `# Durable Memory

## Decisions

<!-- What was settled, and why. -->

## Preferences

<!-- How the people here want things done. -->

## Facts

<!-- What is true of this project and its surroundings. -->

## Pitfalls

<!-- What went wrong before, and how to keep clear of it. -->
`;

/** A folder's durable memory has the headings and the dates that a workspace's other tools know. */
export const EMPTY_LESSONS: string = `${["# Lessons Learned", "## Conventions", "## Bug Patterns", "## Preferences", "## Tool Usage", "## Architecture"].join("\n\n")}\n`;

const LESSON_HEADINGS: Partial<Record<Kind, string>> = {
  decision: "Architecture",
  fact: "Architecture",
  preference: "Preferences",
  pitfall: "Bug Patterns",
  risk: "Bug Patterns",
};

export function readDurable(text: string): DurableEntry[] {
  return readEntries(parseDocument(text), "MEMORY.md", "fact").map((entry) => {
    const [prefix = "", plainDate, date = plainDate] =
      /^(?:(\d{4}-\d\d-\d\d):|\*\*\[(\d{4}-\d\d-\d\d)\]\*\*)\s/.exec(entry.text) ?? [];
    const [suffix = "", source] = /\s\(source: `?([^()`\n]+)`?\)$/.exec(entry.text) ?? [];
    const bare = entry.text.slice(prefix.length, entry.text.length - suffix.length).trim();
    return { ...entry, text: bare || entry.text, at: entry.at ?? date, source };
  });
}

export function promote(
  text: string | undefined,
  promotions: readonly Promotion[],
  { asLessons = false } = {},
): string {
  const empty = asLessons ? EMPTY_LESSONS : EMPTY;
  return KIND_NAMES.reduce(
    (current, kind) => {
      const items = promotions.filter(({ entry }) => entry.kind === kind).map((one) => renderPromotion(one, asLessons));
      if (items.length === 0) return current;
      const document = parseDocument(current);
      const heading = asLessons ? LESSON_HEADINGS[kind] : KINDS[kind].durableHeading;
      const section = findSection(document, asLessons && heading ? [heading] : headingsOf(kind));
      if (section) return appendItems(document, section, items);
      return insertBlock(document, [`## ${heading}`, "", ...items.flat()]);
    },
    text?.trim() ? text : empty,
  );
}

function renderPromotion({ entry, date, source }: Promotion, asLesson: boolean): string[] {
  // A code fence must begin and end on lines of its own.
  const [opening, closing] = [/^(```|~~~)/.test(entry.text) ? "\n" : " ", entry.text.includes("\n") ? "\n" : " "];
  return renderEntry({
    ...entry,
    done: undefined,
    text: `${asLesson ? `**[${date}]**` : `${date}:`}${opening}${entry.text}${closing}(source: ${source})`,
  });
}

export function removeDurable(text: string, doomed: (entry: DurableEntry) => boolean): string {
  const edits = readDurable(text)
    .filter(doomed)
    .map(({ start, end }) => ({ start, end, lines: [] }));
  return editLines(parseDocument(text), edits);
}
