import type { Cache } from "../store/cache.js";
import { shortHash } from "../text/hash.js";
import { keepCitedVersion } from "./code/work-tree.js";
import { baselineOf, type Followed } from "./following/follow.js";
import type { Baseline } from "./following/marks.js";

// A session's file gets its baselines at finalize. Until then, this is how an entry's lines and symbols are followed
// through the author's own edits.

const DRAFTS_KEPT = 500;

const nameOf = (id: string) => `drafts/${shortHash(id)}`;

export function readDraft(cache: Cache, id: string): Baseline[] {
  const draft = cache.readValue<Baseline>(nameOf(id));
  return draft ? [draft] : [];
}

export function keepDraft(cache: Cache, id: string, followed: readonly Followed[]): void {
  if (!followed.some(({ place }) => place)) return;
  keepCitedVersions(cache, followed);
  cache.writeValue(nameOf(id), baselineOf(followed));
  cache.keepNewest("drafts", DRAFTS_KEPT);
}

/** Only cited lines need their file as it was. A symbol is found by its name. */
export function keepCitedVersions(cache: Cache, followed: readonly Followed[]): void {
  for (const { place, found } of followed) if (found && place && "first" in place) keepCitedVersion(cache, found.file);
}
