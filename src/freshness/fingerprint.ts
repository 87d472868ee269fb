import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { comparableText, outlineText } from "../text/compare.js";
import { shortHash } from "../text/hash.js";

/** The entries that a brief showed: id to a hash of the content. */
export type LoadedEntries = Record<string, string>;

export function loadedOf(shown: readonly MemoryEntry[]): LoadedEntries {
  return Object.fromEntries(shown.map((entry) => [entry.id, contentHash(entry)]));
}

/** Of ids and content both, so that an edit changes it. */
export function fingerprintOf(loaded: LoadedEntries): string {
  return shortHash(Object.entries(loaded).sort().join("\n"));
}

/** Earlier versions stored only the first half, which misses a change of case or spacing. */
function contentHash({ kind, text, why = "" }: MemoryEntry): string {
  const halves = [outlineText, comparableText].map((form) => shortHash([kind, form(text), form(why)].join("\n")));
  return halves.join("");
}

/** Whether an entry still has the content that a brief stored this hash for. */
export function isUnchanged(entry: MemoryEntry, hash: string): boolean {
  // Earlier versions read a workstream's status with its date in the text.
  const texts = [entry.text, ...(entry.kind === "status" ? [`[${entry.date}] ${entry.text}`] : [])];
  return texts.some((text) => contentHash({ ...entry, text }).startsWith(hash));
}
