import type { Entry } from "../model/entry/entry.js";
import { isDurable } from "../model/entry/kinds.js";
import { toCatalog } from "../search/catalog/cataloging.js";
import { sourceOf } from "../search/catalog/source-contents.js";
import { Memory } from "../search/memory.js";
import { CLOSE_LIKENESS, likeness, stemsOf } from "../text/likeness.js";
import { searchTerms } from "../text/words.js";
import { isUnchanged, type LoadedEntries } from "./fingerprint.js";

/**
 * - `changed`, `removed`, `superseded`: what became of an entry after the session loaded it.
 * - `resembles`: a new entry is much like an existing one, which it neither supersedes nor builds on.
 */
export interface Drift {
  type: "changed" | "removed" | "superseded" | "resembles";
  entry: string;
  /** The entry that supersedes it, or that it resembles. */
  other: string | null;
  /** The text of `other`, or else the entry's own as it is now. */
  text: string | null;
}

/** Likeness is measured only against the entries that a search for the new one finds first. */
const CANDIDATES = 30;

export function findDrift(
  memory: Memory,
  loaded: LoadedEntries,
  session: { id: string; entries: readonly Entry[] },
): Drift[] {
  const replaced = new Set(session.entries.flatMap(({ supersedes }) => supersedes));
  const changes = Object.entries(loaded).flatMap(([id, hash]) => (replaced.has(id) ? [] : changeOf(memory, id, hash)));
  const current = session.entries.filter(({ id, kind }) => isDurable(kind) && !replaced.has(id));
  const isMostlyOwn = current.length > CANDIDATES && session.entries.length > memory.size / 2;
  const searched = isMostlyOwn ? withoutSession(memory, session.id) : memory;
  return [...changes, ...current.flatMap((entry) => resemblanceOf(searched, entry, session.id))];
}

/** Else each entry of a long session would be searched for among all its others. */
function withoutSession(memory: Memory, session: string): Memory {
  const others = memory.entries(({ kind }) => isDurable(kind)).filter((entry) => sourceOf(entry) !== session);
  const entries = others.map((entry) => ({ ...entry, supersedes: [], terms: searchTerms(entry.text) }));
  return new Memory([toCatalog({ entries })]);
}

function changeOf(memory: Memory, id: string, hash: string): Drift[] {
  // Whoever built on the entry should hear of its successor even before that lands.
  const unmerged = memory.disputes.get(id)?.find(({ over }) => over === undefined)?.by;
  const successor = memory.find(memory.successors.get(id)?.id ?? "") ?? unmerged;
  if (successor) return [{ type: "superseded", entry: id, other: successor.id, text: successor.text }];
  const now = memory.find(id);
  if (!now || memory.successors.has(id) || now.supersededBy !== undefined)
    return [{ type: "removed", entry: id, other: null, text: null }];
  return isUnchanged(now, hash) ? [] : [{ type: "changed", entry: id, other: null, text: now.text }];
}

function resemblanceOf(memory: Memory, entry: Entry, session: string): Drift[] {
  const found = memory.search(
    { words: entry.text, typos: false, now: 0 },
    { limit: CANDIDATES, order: "relevance", accepts: ({ kind }) => isDurable(kind) },
  );
  const stems = stemsOf(entry.text);
  const [closest] = [...found]
    .filter((other) => sourceOf(other) !== session && !entry.buildsOn.includes(other.id))
    .map((other) => ({ other, share: likeness(stems, other.text) }))
    .sort((a, b) => b.share - a.share);
  if (!closest || closest.share < CLOSE_LIKENESS) return [];
  return [{ type: "resembles", entry: entry.id, other: closest.other.id, text: closest.other.text }];
}
