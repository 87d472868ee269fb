import { type MemoryEntry, sourceOf } from "../../search/source-contents.js";
import { quoted } from "../../text/text.js";

/** Where an entry comes from, and how far it has come. */
export function provenance(known: MemoryEntry): string {
  const { reach, branch } = known.origin;
  const standing = {
    here: [],
    outside: [],
    ahead: [],
    unmerged: [`unmerged, from ${branch ?? "a detached HEAD"}`],
    private: ["private"],
    workspace: ["workspace"],
    hosted: ["hosted"],
  }[reach];
  const source = sourceOf(known);
  const { id, date } = known.entry;
  const dated = date && !source.includes(date) ? [date] : [];
  return quoted([id, source, ...dated, ...standing].join("; "), 400);
}

/** An entry as the brief shows it. `stale` is the reason to doubt it. */
export function entryLine(known: MemoryEntry, stale: string | undefined, limit: number): string {
  const { kind, text, why, done } = known.entry;
  const reason = why ? ` Why: ${quoted(why, Math.floor(limit / 2))}` : "";
  const doubt = stale ? ` [possibly stale: ${quoted(stale, 100)}]` : "";
  return `- ${kind}${done ? " (done)" : ""}: ${quoted(text, limit)}${reason} (${provenance(known)})${doubt}`;
}
