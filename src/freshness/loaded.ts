import type { Cache } from "../store/cache.js";
import { shortHash } from "../text/hash.js";
import type { LoadedEntries } from "./fingerprint.js";

// An agent's hook asks for the brief before any session exists. What it showed waits here for finalize, under the id
// of the agent's own session or of ours. It holds ids and hashes, and no text.

const READERS_KEPT = 200;

function nameOf(reader: string): string {
  return `loaded/${shortHash(reader, 20)}`;
}

export function readLoaded(cache: Cache, reader: string): LoadedEntries {
  return cache.readValue<LoadedEntries>(nameOf(reader)) ?? {};
}

/** The first sight of an entry stands: work may have been built on it. */
export function addLoaded(cache: Cache, reader: string, loaded: LoadedEntries): void {
  const earlier = readLoaded(cache, reader);
  if (Object.keys(loaded).every((id) => id in earlier)) return;
  cache.writeValue(nameOf(reader), { ...loaded, ...earlier });
  cache.keepNewest("loaded", READERS_KEPT);
}

export function clearLoaded(cache: Cache, readers: readonly string[]): void {
  for (const reader of readers) cache.remove(nameOf(reader));
}
