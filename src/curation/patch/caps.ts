import { parseDocument } from "../../markdown/document.js";
import { containsLine, linesIn } from "../../markdown/lines.js";
import { compareText } from "../../text/compare.js";
import { dateIn } from "../../text/dates.js";
import { groupBy } from "../../text/groups.js";
import { today } from "../../text/time.js";
import type { Draft } from "../document/draft.js";
import { type ListedItem, listedIn } from "../document/listed.js";
import type { PreparedItem } from "../document/patch.js";
import { findPlace, titleOfSection } from "../document/places.js";
import { coreText, hasClaim } from "../document/wording.js";

export interface Capped {
  /** The headings that the section may have. A new one gets the first. */
  titles: readonly string[];
  cap?: number;
}

/** An entry that a cap has taken out of its section, line for line. */
export interface Eviction {
  section: string;
  lines: string[];
}

function entriesOf(draft: Draft, { titles }: Capped): ListedItem[] {
  const section = findPlace(draft.document, titles)?.section;
  return listedIn(draft.document).filter(({ nested, block }) => !nested && containsLine(section, block.start));
}

/** Takes the oldest entries out of a section that has just grown past its cap. */
export function enforceCap(draft: Draft, capped: Capped, now: Date): Eviction[] {
  const place = findPlace(draft.document, capped.titles);
  const grew =
    place && draft.changes.some(({ section, action }) => action === "added" && section === titleOfSection(place));
  if (!grew || capped.cap === undefined) return [];
  const entries = entriesOf(draft, capped);
  const added = new Set(draft.changes.filter(({ action }) => action === "added").map(({ text }) => coreText(text)));
  // Dates decide only where all entries have one. Otherwise the first is the oldest, since new ones are appended.
  const dateOf = ({ text }: ListedItem) => dateIn(/\bdated .*/.exec(text)?.[0] ?? text, now);
  const earlier = entries.filter(({ core }) => !added.has(core));
  if (earlier.every(dateOf)) earlier.sort((a, b) => compareText(dateOf(a), dateOf(b)));
  const oldestFirst = [...earlier, ...entries.filter(({ core }) => added.has(core))];
  const doomed = oldestFirst.slice(0, Math.max(entries.length - capped.cap, 0));

  const evictions = doomed.map(({ block }) => ({
    section: titleOfSection(place),
    lines: linesIn(draft.document, block),
  }));
  for (const { block, text } of doomed.toSorted((a, b) => b.block.start - a.block.start)) {
    draft.change(place.trail, "archived", text, draft.without(block));
  }
  return evictions;
}

/** An evicted entry must not come back to a full section, or each run would push out another. */
export function wasEvicted(draft: Draft, capped: Capped | undefined, item: PreparedItem, evicted: string): boolean {
  if (capped?.cap === undefined || evicted === "") return false;
  const isItem = (listed: ListedItem) => hasClaim(listed, item.text);
  const entries = entriesOf(draft, capped);
  if (entries.length < capped.cap || entries.some(isItem) || !listedIn(parseDocument(evicted)).some(isItem))
    return false;
  draft.skipped.push({ text: item.text, reason: "Its section is full, and it was moved to the archive." });
  return true;
}

/** The archive's list of evicted entries, with these added. */
export function withEvictions(evicted: string, evictions: readonly Eviction[], now: Date): string {
  const sections = [...groupBy(evictions, ({ section }) => section)].map(([title, own]) => {
    const lines = own.flatMap(({ lines }) => lines);
    return `\n## ${title}, moved here on ${today(now)}\n\n${lines.join("\n")}\n`;
  });
  return `${evicted || "# Entries that were over their section's cap\n"}${sections.join("")}`;
}
