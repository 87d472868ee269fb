import { isRetired, type MemoryEntry, sourceOf } from "../../search/catalog/source-contents.js";
import { describeDispute } from "../../search/disputes.js";
import type { Memory } from "../../search/memory.js";
import { quoted } from "../../text/display.js";

const TITLE_LENGTH = 120;

/** Where an entry comes from, and how far it has come. */
export function provenance(entry: MemoryEntry): string {
  const source = sourceOf(entry);
  const { id, date } = entry;
  const dated = date && !source.includes(date) ? [date] : [];
  return quoted([id, source, ...dated, ...reachOf(entry)].join("; "), 400);
}

/** An entry in full, or a record's title and gist. `stale` is the reason to doubt it. */
export function entryLine(entry: MemoryEntry, stale: string | undefined, limit: number): string {
  const { text, why } = entry;
  const reason = why ? ` Why: ${quoted(why, Math.floor(limit / 2))}` : "";

  return `- ${labelOf(entry)}: ${quoted(text, limit)}${reason} (${provenance(entry)})${doubtOf(entry, stale)}`;
}

/** Just enough to tell whether the entry is worth a `recall`. One that has no title is given by its beginning. */
export function titleLine(entry: MemoryEntry, stale: string | undefined): string {
  const title = quoted(entry.title ?? entry.text, TITLE_LENGTH);
  const facts = quoted([entry.id, ...reachOf(entry)].join("; "));
  return `- ${labelOf(entry)}: ${title} (${facts})${doubtOf(entry, stale)}`;
}

/** What follows the line of an entry that is disputed. */
export function disputeNote(memory: Memory, id: string): string {
  const disputes = memory.disputes.get(id);
  return disputes ? ` [disputed: ${quoted(disputes.map(describeDispute).join("; "), 200)}]` : "";
}

function doubtOf(entry: MemoryEntry, stale: string | undefined): string {
  return stale && !isRetired(entry) ? ` [possibly stale: ${quoted(stale, 100)}]` : "";
}

function labelOf({ kind, done, status = "accepted" }: MemoryEntry): string {
  if (done) return `${kind} (done)`;
  return status === "accepted" ? kind : `${kind} (${status})`;
}

function reachOf({ origin: { reach, branch } }: MemoryEntry): string[] {
  if (reach === "here" || reach === "ahead" || reach === "outside" || reach === "history") return [];
  return [reach === "unmerged" ? `unmerged, from ${branch ?? "a detached HEAD"}` : reach];
}
