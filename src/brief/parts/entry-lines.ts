import { type MemoryEntry, sourceOf } from "../../search/source-contents.js";
import { quoted } from "../../text/display.js";

/** Where an entry comes from, and how far it has come. */
export function provenance(entry: MemoryEntry): string {
  const { reach, branch } = entry.origin;
  const needsNoLabel = reach === "here" || reach === "ahead" || reach === "outside";
  const label = reach === "unmerged" ? `unmerged, from ${branch ?? "a detached HEAD"}` : reach;
  const source = sourceOf(entry);
  const { id, date } = entry;
  const dated = date && !source.includes(date) ? [date] : [];
  return quoted([id, source, ...dated, ...(needsNoLabel ? [] : [label])].join("; "), 400);
}

/** An entry as the brief shows it. `stale` is the reason to doubt it. */
export function entryLine(entry: MemoryEntry, stale: string | undefined, limit: number): string {
  const { kind, text, why, done } = entry;
  const reason = why ? ` Why: ${quoted(why, Math.floor(limit / 2))}` : "";
  const doubt = stale ? ` [possibly stale: ${quoted(stale, 100)}]` : "";
  return `- ${kind}${done ? " (done)" : ""}: ${quoted(text, limit)}${reason} (${provenance(entry)})${doubt}`;
}
