import { parseListItem } from "../../markdown/list-item.js";
import { groupBy } from "../../text/groups.js";
import { cutAt, longestRising, mapPair, type Pair, uniqueAmong, uniquePairs } from "../basics/align.js";
import { allPartsOf, nextOf, type Part, previousOf } from "../parts/outline.js";
import { PartMap } from "../parts/part-map.js";
import { bestPairs, similarity, wordSetOf } from "../parts/similarity.js";
import { areDistinct, dateOfPart, differIn, idOf, keyOf, labelOf, serialOf } from "../parts/traits.js";
import { snapshotName } from "./snapshots.js";

/** The similarity that makes a part a rewording of another: in its place, and anywhere else. */
const IN_PLACE = 0.5;
const ELSEWHERE = 0.7;
/** A section with another date or number is the same section only if it is nearly unchanged. */
const RENUMBERED = 0.85;
/** With fewer words, a text that stands in two places may well have been written twice. */
export const DISTINCTIVE_WORDS = 6;
/** With more changed blocks than this, a file was rewritten, and is not searched for what became of each. */
const MAX_CHANGED_BLOCKS = 5000;

/** Finds what became of the base's parts on one side. The map leads both ways. Undefined for a rewritten file. */
export function matchParts(base: Part, side: Part): PartMap<Part> | undefined {
  return new Matcher().run(base, side);
}

/**
 * Matches by id, then by exact text, then by key, and last by shared words. It looks among a part's siblings (a
 * "family": the children of two matched parents) before it looks elsewhere.
 */
class Matcher {
  private readonly partners = new PartMap<Part>();
  /** Matched parts whose children differ. */
  private readonly changed: Pair<Part>[] = [];
  private all: Pair<Part[]> = [[], []];
  private keys: Map<string, Part[]>[] | undefined;

  run(base: Part, side: Part): PartMap<Part> | undefined {
    this.link(base, side);
    this.all = [allPartsOf(base), allPartsOf(side)];
    this.linkAll(uniquePairs(...this.free(this.all), idOf));
    this.matchSections();
    let done = 0;
    // Each round goes one level deeper into items and tables.
    while (done < this.changed.length) {
      const families = this.changed.slice(done).map((parents) => childrenOf(parents, isBlock));
      done = this.changed.length;
      for (const family of families) this.matchUnchanged(family);
      const strays = this.strays(families);
      if (strays.every(({ length }) => length > MAX_CHANGED_BLOCKS)) return undefined;
      for (const family of families) this.matchByKey(family);
      this.matchMoved(strays);
      for (const family of families) this.matchReworded(family);
      this.matchMovedAndReworded(strays);
    }
    return this.partners;
  }

  private matchSections(): void {
    const sections = mapPair(this.all, (parts) => parts.filter(isSection));
    const unmatched: Pair<Part[]>[][] = [];
    let done = 0;
    while (done < this.changed.length) {
      const families = this.changed.slice(done).map((parents) => childrenOf(parents, isSection));
      done = this.changed.length;
      for (const family of families) this.matchUnchanged(family);
      for (const family of families) this.matchByKey(family);
      unmatched.push(families);
      if (done < this.changed.length) continue;
      this.matchMoved(sections);
      for (const family of unmatched.splice(0).flat()) this.matchReworded(family);
      if (done === this.changed.length) this.matchMovedAndReworded(sections);
    }
  }

  private matchUnchanged(family: Pair<Part[]>): void {
    this.linkAll(uniquePairs(...this.free(family), (part) => part.text));
    if (this.isMatched(family)) return;
    // Parts that repeat are told apart by where they stand.
    for (const [left, right] of this.gaps(family)) {
      while (left.length > 0 && left.at(-1)?.text === right.at(-1)?.text && left[0]?.text !== right[0]?.text) {
        this.link(left.pop() as Part, right.pop() as Part);
      }
      const waiting = groupBy(right.toReversed(), (part) => part.text);
      for (const part of left) {
        const twin = waiting.get(part.text)?.pop();
        if (twin) this.link(part, twin);
      }
    }
    const contentOf = (part: Part) => (part.kind === "item" ? parseListItem(part.head).content : undefined);
    this.linkAll(uniquePairs(...this.free(family), contentOf));
  }

  private matchByKey(family: Pair<Part[]>): void {
    if (family[0].some(isSection)) this.matchBy(family, keyOf);
    else this.linkAll(uniquePairs(...this.free(family), keyOf));
    this.matchBy(family, snapshotName);
  }

  private matchReworded(family: Pair<Part[]>): void {
    if (this.isMatched(family)) return;
    this.matchBy(family, labelOf);
    const gaps = this.gaps(family);
    for (const gap of gaps) this.linkAll(bestPairs(...gap, (a, b) => rewording(a, b, IN_PLACE)));
    const rest = this.free(family);
    const inFirstGap = new Set(gaps[0]?.flat());
    if (rest.flat().some((part) => !inFirstGap.has(part)))
      this.linkAll(bestPairs(...rest, (a, b) => rewording(a, b, ELSEWHERE)));
    // Steps are renumbered too often for a number alone to say which is which.
    const numbered = uniquePairs(...this.free(family), serialOf);
    this.linkAll(numbered.filter(([a, b]) => similarity(a, b) >= IN_PLACE / 2));
  }

  /** By a trait that no sibling shares. */
  private matchBy(family: Pair<Part[]>, trait: (part: Part) => string | undefined): void {
    this.linkAll(uniqueAmong(this.free(family), family, trait));
  }

  private matchMoved(pool: Pair<Part[]>): void {
    this.linkAll(uniquePairs(...this.free(pool), keyOf).filter(([a, b]) => this.mayHaveMoved(a, b)));
  }

  private matchMovedAndReworded(pool: Pair<Part[]>): void {
    const [left, right] = this.free(pool);
    const pairs = bestPairs(left, right, (a, b) => (isDistinctive(a) ? rewording(a, b, ELSEWHERE) : 0));
    this.linkAll(pairs.filter(([a, b]) => this.mayHaveMoved(a, b)));
  }

  /** "**Effort:** S" in a deleted section and in a new one did not move. Nor did one "### Added" of many. */
  private mayHaveMoved(from: Part, to: Part): boolean {
    if (!this.isUnique(from, 0) || !this.isUnique(to, 1)) return false;
    // A release takes the entries out of "Unreleased / Added". That heading stays, for the entries still to come.
    if (isSection(from) && to.parent && serialOf(to.parent) && !this.partners.has(to.parent)) return false;
    if (isSection(from)) return similarity(from, to) >= IN_PLACE / 2 || from.text === to.text;
    if (isDistinctive(from) || (from.kind === "item" && isReleased(from, to))) return true;
    const homeRemains = [from, to].some(({ parent }) => parent && this.partners.has(parent));
    return homeRemains && (from.kind === "row" || (from.kind === "item" && labelOf(from) === undefined));
  }

  private isUnique(part: Part, version: 0 | 1): boolean {
    // Keys are costly to compute, so other parts than sections are compared by their text.
    const name = (each: Part) => (isSection(each) ? keyOf(each) : each.head);
    this.keys ??= this.all.map((parts) => groupBy(parts, name));
    return this.keys[version]?.get(name(part))?.length === 1;
  }

  /** The unmatched blocks of these families, and those of the sections that were deleted or added. */
  private strays(families: Pair<Part[]>[]): Pair<Part[]> {
    const parents = new Set(families.flatMap(([left, right]) => [left[0]?.parent, right[0]?.parent]));
    const orphaned = ({ parent }: Part) => parent && parent.kind !== "item" && !this.partners.has(parent);
    return mapPair(this.free(this.all), (parts) =>
      parts.filter((part) => isBlock(part) && (parents.has(part.parent) || orphaned(part))),
    );
  }

  /** The unmatched parts between the matched ones that kept their order, where both versions have some. */
  private gaps([left, right]: Pair<Part[]>): Pair<Part[]>[] {
    const stayed = left.filter(
      (part) => this.partners.has(part) && this.partners.get(part)?.parent === right[0]?.parent,
    );
    const anchors = longestRising(stayed, (part) => this.partners.get(part)?.index ?? 0);
    const opposite = cutAt(right, new Set(anchors.flatMap((part) => this.partners.get(part) ?? [])));
    return cutAt(left, new Set(anchors)).flatMap((parts, index): Pair<Part[]>[] => {
      const others = opposite[index] ?? [];
      return parts.length > 0 && others.length > 0 ? [this.free([parts, others])] : [];
    });
  }

  /** Nothing is left to match in one of the two versions. */
  private isMatched(family: Pair<Part[]>): boolean {
    return family.some((parts) => parts.every((part) => this.partners.has(part)));
  }

  private free(pool: Pair<Part[]>): Pair<Part[]> {
    return mapPair(pool, (parts) => parts.filter((part) => !this.partners.has(part)));
  }

  private linkAll(pairs: Pair<Part>[]): void {
    for (const [base, side] of pairs) this.link(base, side);
  }

  private link(base: Part, side: Part): void {
    if (this.partners.has(base) || this.partners.has(side) || base.kind !== side.kind) return;
    if (base.text !== side.text && differIn(idOf, base, side)) return;
    this.partners.set(base, side).set(side, base);
    if (base.children.length + side.children.length === 0) return;
    if (base.text !== side.text) {
      this.changed.push([base, side]);
      return;
    }
    for (const child of base.children) {
      const twin = side.children[child.index];
      if (twin) this.link(child, twin);
    }
  }
}

/** How alike two parts are, or 0 when that is too little to take one for a rewording of the other. */
function rewording(base: Part, side: Part, threshold: number): number {
  const score = similarity(base, side);
  if (score < threshold) return 0;
  const redated = differIn(dateOfPart, base, side);
  const renamed = areDistinct(base, side);
  const needed = redated || (renamed && (isSection(base) || dateOfPart(base) !== undefined)) ? RENUMBERED : ELSEWHERE;
  if ((redated || renamed) && score < needed) return 0;
  // If a neighbour is just as alike, the items only share a template, and the score shows nothing.
  const neighbours = [previousOf(base), nextOf(base)];
  return neighbours.some((other) => other?.kind === base.kind && similarity(other, side) >= score) ? 0 : score;
}

/** Whether an item now stands under a heading of the same name, in a numbered section such as a release. */
export function isReleased({ parent: from }: Part, { parent: to }: Part): boolean {
  return (
    to?.parent !== undefined && from?.kind === "section" && from.title === to.title && Boolean(serialOf(to.parent))
  );
}

function isDistinctive(part: Part): boolean {
  return wordSetOf(part).size >= DISTINCTIVE_WORDS;
}

const isSection = (part: Part) => part.kind === "section";

const isBlock = (part: Part) => part.kind !== "section";

function childrenOf(parents: Pair<Part>, wanted: (part: Part) => boolean): Pair<Part[]> {
  return mapPair(parents, ({ children }) => children.filter(wanted));
}
