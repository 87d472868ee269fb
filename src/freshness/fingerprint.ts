import type { MemoryEntry } from "../search/source-contents.js";
import { comparableText } from "../text/compare.js";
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

export function contentHash({ kind, text, why = "" }: MemoryEntry): string {
  return shortHash([kind, comparableText(text), comparableText(why)].join("\n"));
}
