import { cutAt } from "../basics/align.js";
import type { Side } from "../basics/three-way.js";
import type { Part } from "../parts/outline.js";
import { MAX_POOL, similarity, wordSetOf } from "../parts/similarity.js";
import { areDistinct, dateOfPart, idOf, isPlaceholder } from "../parts/traits.js";
import type { AlignedRun } from "./alignment.js";
import { isAddition, partOf, type Unit } from "./units.js";

// A part that was reworded past recognition looks like a deletion and an addition. If both sides did that to one
// part, keeping both additions would hide a disagreement.

const LIKELY_SIMILARITY = 0.25;
/** Any two sections or long texts of one file share about a quarter of their words, so these need more. */
const LONG = { words: 50, likelySimilarity: 0.4 };
/** How many of the additions in its place a deleted part is compared with. */
const MAX_COMPARED = 5;

/** `possible`: something else stands in its place. `likely`: that also shares some of its words. */
export type Rewrite = "possible" | "likely";

/** The parts that one side deleted and may in truth have rewritten. */
export function rewritesIn(segment: AlignedRun, side: Side, stayed: ReadonlySet<Unit>): Map<Unit, Rewrite> {
  const rewrites = new Map<Unit, Rewrite>();
  if (segment.base.length === 0) return rewrites;
  const arrivals = cutAt(segment[side], stayed);
  for (const [index, departed] of cutAt(segment.base, stayed).entries()) {
    const arrived = arrivals[index] ?? [];
    const added = arrived.filter(isAddition).map(partOf);
    if (added.length === 0) continue;
    const agreed = arrived.filter((unit) => !unit.base && !isAddition(unit)).map(partOf);
    const wholesale = Math.min(departed.length, added.length) > MAX_POOL;
    for (const [position, unit] of departed.entries()) {
      const near = (parts: Part[]) => around(parts, position / departed.length);
      if (!unit.base || unit[side]) continue;
      const rewrite = wholesale ? "likely" : rewriteOf(unit.base, near(added), near(agreed));
      if (rewrite) rewrites.set(unit, rewrite);
    }
  }
  return rewrites;
}

/** The few parts that stand about this far, from 0 to 1, through a list. */
function around(parts: Part[], share: number): Part[] {
  const start = Math.min(Math.round(share * parts.length - MAX_COMPARED / 2), parts.length - MAX_COMPARED);
  return parts.length <= MAX_COMPARED ? parts : parts.slice(Math.max(start, 0), Math.max(start, 0) + MAX_COMPARED);
}

/** `agreed` is what both sides put in the part's place, which may account for it. */
function rewriteOf(deleted: Part, added: Part[], agreed: Part[]): Rewrite | undefined {
  const candidates = added.filter((part) => !isAnotherThing(deleted, part));
  if (candidates.length === 0) return undefined;
  const bestScore = (parts: Part[]) => Math.max(0, ...parts.map((part) => similarity(deleted, part)));
  const closest = isPlaceholder(deleted) ? 0 : bestScore(candidates);
  const isLong = deleted.kind === "section" || wordSetOf(deleted).size >= LONG.words;
  const needed = isLong ? LONG.likelySimilarity : LIKELY_SIMILARITY;
  if (bestScore(agreed) >= Math.max(needed, closest)) return undefined;
  if (closest >= needed) return "likely";
  return candidates.some((part) => mayStandFor(deleted, part)) ? "possible" : undefined;
}

/** Entries with ids, and dated entries with names, say what they are. Elsewhere a name may be what was changed. */
function isAnotherThing(deleted: Part, added: Part): boolean {
  if (deleted.kind !== added.kind || !areDistinct(deleted, added)) return false;
  return [idOf, dateOfPart].some((trait) => trait(deleted) !== undefined && trait(added) !== undefined);
}

function mayStandFor(deleted: Part, added: Part): boolean {
  // Text takes a placeholder's place, while items only begin a list.
  if (isPlaceholder(deleted)) return added.kind === "paragraph";
  if (deleted.kind !== "section") return added.kind !== "section";
  return added.kind === "section" && dateOfPart(added) === undefined;
}
