import { type CitedPlace, citationsOf, citedPlaces, placeRef } from "../model/entry/citations.js";
import type { Entry } from "../model/entry/entry.js";
import type { Session } from "../model/session/session.js";
import type { Scope } from "../project/scope.js";
import { isRetired, type MemoryEntry } from "../search/catalog/source-contents.js";
import { memoryAtHand } from "../sources/at-hand.js";
import { CLOSE_LIKENESS, likeness, stemsOf } from "../text/likeness.js";

/** An entry that a new one may replace. Only its writer can tell whether it does. */
export interface RelatedEntry {
  id: string;
  text: string;
}

const MOST_RELATED = 3;

/** The live entries that have nearly the same words as a new one, or the same citation. The most alike come first. */
export async function relatedTo(scope: Scope, session: Session, entry: Entry): Promise<RelatedEntry[]> {
  const { memory, isPresent } = await memoryAtHand(scope, session.id);
  const [stems, files] = [stemsOf(entry.text), citedFiles(entry)];
  const named = new Set([
    entry.id,
    ...entry.buildsOn,
    ...[entry, ...session.entries].flatMap(({ supersedes }) => supersedes),
  ]);
  const own = session.entries.filter(({ id }) => !memory.successors.has(id)).reverse();
  const others = memory.near(stems, files).filter((one) => !isRetired(one) && !own.some(({ id }) => id === one.id));
  const candidates: (Entry | MemoryEntry)[] = [...own, ...others];
  const ranked = candidates
    .filter(({ id, kind, done }) => !named.has(id) && kind !== "breadcrumb" && !done)
    .map((other) => ({ other, share: likeness(stems, other.text) }))
    .filter(({ other, share }) => share >= CLOSE_LIKENESS || files.some((file) => citeAlike(entry, other, file)))
    .sort((a, b) => b.share - a.share);
  const related: RelatedEntry[] = [];
  for (const { other } of ranked) {
    if (related.length < MOST_RELATED && (!("origin" in other) || isPresent(other)))
      related.push({ id: other.id, text: other.text });
  }
  return related;
}

type Citing = Pick<Entry, "text" | "why" | "evidence">;

function citedFiles(entry: Citing): string[] {
  return citationsOf(entry).flatMap(({ ref, form }) => (form === "path" ? ref.replace(/\/$/, "") : []));
}

/** Two symbols of one file are different citations, and so are lines that do not overlap. */
function citeAlike(entry: Citing, other: Citing, file: string): boolean {
  if (!citedFiles(other).includes(file)) return false;
  const [ours, theirs] = [citedPlaces(entry, file), citedPlaces(other, file)];
  const meet = (a: CitedPlace, b: CitedPlace) =>
    "first" in a && "first" in b ? a.first <= b.last && b.first <= a.last : placeRef(file, a) === placeRef(file, b);
  return ours.length === 0 || theirs.length === 0 || ours.some((a) => theirs.some((b) => meet(a, b)));
}
