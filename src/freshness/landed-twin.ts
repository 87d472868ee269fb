import type { Entry } from "../model/entry/entry.js";
import { entryDigest } from "../model/entry/entry-digest.js";
import { neverGoesStale } from "../model/entry/kinds.js";
import type { Scope } from "../project/scope.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";

/** The landed entry that a new one only repeats. */
export async function landedTwinOf(scope: Scope, entry: Entry): Promise<MemoryEntry | undefined> {
  const addsSomething = entry.supersedes.length + entry.buildsOn.length > 0;
  // A status is dated anew by being said again, and a follow-up is opened anew.
  if (addsSomething || neverGoesStale(entry) || entry.kind === "status") return undefined;
  // Most entries are new, and what is known of the landed ones shows that without reading them.
  const state = scope.store.committed.landedState();
  const digests = scope.cache.readValue<string>(DIGESTS, state);
  if (digests !== undefined && !digests.includes(entryDigest(entry))) return undefined;
  const { twin, allDigests } = await (await import("./confirming.js")).findLandedTwin(scope, entry);
  if (digests === undefined) scope.cache.writeValue(DIGESTS, allDigests, state);
  return twin;
}

const DIGESTS = "landed-digests.json";
