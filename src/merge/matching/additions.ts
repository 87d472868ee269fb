import { linesOf } from "../../markdown/lines.js";
import { groupBy } from "../../text/groups.js";
import { likeness, sharedWords } from "../../text/likeness.js";
import { mapPair, type Pair, uniqueAmong, uniquePairs } from "../basics/align.js";
import { notesAgree } from "../basics/item-key.js";
import type { ConflictReason } from "../basics/three-way.js";
import { allPartsOf, nextOf, type Part, previousOf } from "../parts/outline.js";
import { bestPairs, similarity, wordSetOf } from "../parts/similarity.js";
import {
  areDistinct,
  captionOf,
  dateOfPart,
  differIn,
  idOf,
  keyOf,
  labelOf,
  openingOf,
  serialOf,
} from "../parts/traits.js";
import { continueOurList, isNewGroup } from "./groups.js";
import { DISTINCTIVE_WORDS } from "./match.js";
import { snapshotName } from "./snapshots.js";
import { isAddition, isUntouched, partOf, type Unit, type Units } from "./units.js";

/** Two additions of at least this many words, and this alike, are two wordings of one thing. */
const TWIN_WORDS = 10;
const TWIN_SIMILARITY = 0.8;
/** Less is needed where they also lead with the same label. */
const NAMESAKE_SIMILARITY = 0.5;
/** A label that says what sort of item follows, and not which. */
const CATEGORY =
  /^item (?:add(?:ed)?|new|fix(?:ed)?|feat(?:ure)?|changed?|removed?|deprecated|breaking|docs|chore|note|todo)$/i;
/** A line of six words or more after its marker says the same wherever it stands. */
const STATEMENT = /^\s*(?:\S+ +){6}\S/;

/** Finds what both sides added, so that it stands once, or as a conflict where they added it differently. */
export function joinAdditions(root: Unit, units: Units): void {
  if (!root.ours || !root.theirs) return;
  const [ours, theirs] = [allPartsOf(root.ours), allPartsOf(root.theirs)];
  const added = (parts: Part[]) => parts.filter((part) => isAddition(units.of(part)));
  for (const [a, b] of uniquePairs(added(ours), added(theirs), idOf)) units.join(a, b);
  // Parents come before their children, so a section that both added is one unit when its turn comes.
  for (const part of [root.ours, ...ours]) {
    const parent = units.of(part);
    if (!parent.theirs || parent.conflict || part.children.length === 0 || isUntouched(parent)) continue;
    new Family(parent, [part.children, parent.theirs.children], units).join();
    if (isNewGroup(parent)) continueOurList(parent, units);
  }
  joinAcrossSections([added(ours), added(theirs)], units);
}

/** One thing that the sides put under two headings, such as Open and Done, should not stand under both. */
function joinAcrossSections(added: Pair<Part[]>, units: Units): void {
  // What stands in a new section belongs to it, whatever the other side's new section says.
  const [ours = [], theirs = []] = added.map((parts) =>
    parts.filter((part) => part.kind === "section" || (part.parent?.kind === "section" && units.parentOf(part)?.base)),
  );
  const statement = (part: Part) => (STATEMENT.test(part.head) ? part.text : undefined);
  const sameName = uniquePairs(ours, theirs, (part) => (part.kind === "item" ? labelOf(part) : undefined));
  const alike = sameName.filter(([a, b]) => wordSetOf(a).size >= TWIN_WORDS && similarity(a, b) >= NAMESAKE_SIMILARITY);
  for (const [a, b] of [...uniquePairs(ours, theirs, statement), ...alike]) {
    const apart = units.parentOf(a) !== units.parentOf(b);
    if (apart && !areDistinct(a, b) && !areTwoEvents(a, b)) units.join(a, b);
  }
}

/** The children that one parent has on the two sides. */
class Family {
  constructor(
    private readonly parent: Unit,
    private readonly children: Pair<Part[]>,
    private readonly units: Units,
  ) {}

  join(): void {
    if (this.added().some((parts) => parts.length === 0)) return;
    this.joinIdentical();
    for (const [a, b] of this.alone(keyOf)) {
      if (this.areOne(a, b)) this.units.join(a, b, serialOf(a) && !oneHoldsOther(a, b) ? "id" : undefined);
    }
    for (const [a, b] of this.alone(snapshotName)) {
      // Two dated sections that are new to an old file may be the start of a log.
      if (a.kind !== "section" || !this.parent.base?.text || a.rules.isSingleSection(a.title)) this.units.join(a, b);
    }
    // A file has one title.
    for (const [a, b] of this.alone((part) => (part.level === 1 && !dateOfPart(part) ? "title" : undefined)))
      this.units.join(a, b);
    for (const [a, b] of this.alone(serialOf)) this.contest(a, b, this.continuesSeries(a) ? "id" : "added");
    const labelled = this.alone(labelOf);
    if (labelled.length > 0 && this.goesByLabels()) {
      const namesakes = labelled.filter(([a, b]) => !areTwoEvents(a, b) && !CATEGORY.test(labelOf(a) ?? ""));
      for (const [a, b] of namesakes) this.contest(a, b, a.kind === "row" ? "id" : "added");
    }
    for (const [a, b] of bestPairs(...this.added(), twinScore)) {
      // The items of a group often follow one pattern, and differ in a name.
      if (!isNewGroup(this.parent) || extendsOther(a, b)) this.contest(a, b, "added");
    }
  }

  private joinIdentical(): void {
    const [ours, theirs] = this.added();
    const waiting = groupBy(theirs.toReversed(), (part) => part.text);
    for (const part of ours) {
      const twins = waiting.get(part.text);
      const twin = twins?.at(-1);
      if (!twin || !this.inSameContext(part, twin)) continue;
      twins?.pop();
      this.units.join(part, twin);
    }
  }

  /** The same short line or code block may be a piece of two different additions, each of which needs it. */
  private inSameContext(a: Part, b: Part): boolean {
    if (a.kind === "section" || a.kind === "row") return true;
    if (a.kind === "item") return this.unitOf(captionOf(a)) === this.unitOf(captionOf(b));
    if (a.kind === "paragraph" && wordSetOf(a).size >= DISTINCTIVE_WORDS) return true;
    if (!this.parent.base) return true;
    const isNew = (part: Part | undefined) => part !== undefined && !this.units.of(part).base;
    const followsSame = this.unitOf(previousOf(a)) === this.unitOf(previousOf(b));
    const [nextA, nextB] = [nextOf(a), nextOf(b)];
    const leadsApart = isNew(nextA) && isNew(nextB) && nextA?.text !== nextB?.text && nextA?.kind !== "item";
    return followsSame ? !leadsApart : [a, b].some((part) => !isNew(previousOf(part)) && !isNew(nextOf(part)));
  }

  /** For two parts with one key: the same heading, table header or item. */
  private areOne(a: Part, b: Part): boolean {
    if (a.kind === "table") return this.unitOf(previousOf(a)) === this.unitOf(previousOf(b));
    if (a.kind === "item" && !notesAgree(a.head, b.head)) return false;
    return !areTwoEvents(a, b) && !areDistinct(a, b) && this.inSameContext(a, b);
  }

  private contest(a: Part, b: Part, reason: ConflictReason): void {
    // Each entry has its own id, and neither may be given up for the other.
    if (idOf(a) === undefined || idOf(b) === undefined) this.units.join(a, b, reason);
  }

  /** The additions that share a trait with each other and with no sibling. */
  private alone(trait: (part: Part) => string | undefined): Pair<Part>[] {
    return uniqueAmong(this.added(), this.children, trait);
  }

  private continuesSeries(part: Part): boolean {
    const series = (each: Part) => serialOf(each)?.replace(/\d.*/, "");
    return this.parent.base?.children.some((sibling) => series(sibling) === series(part)) ?? false;
  }

  /** Whether a label identifies an item here. It does not where labels repeat, as "Fix:" does in a changelog. */
  private goesByLabels(): boolean {
    if (dateOfPart(partOf(this.parent)) !== undefined) return false;
    const labels = this.parent.base?.children.flatMap((part) => labelOf(part) ?? []) ?? [];
    return new Set(labels).size >= labels.length * 0.9;
  }

  private added(): Pair<Part[]> {
    return mapPair(this.children, (parts) => parts.filter((part) => isAddition(this.units.of(part))));
  }

  private unitOf(part: Part | undefined): Unit | undefined {
    return part && this.units.of(part);
  }
}

/** Above 0 for two additions that look like two drafts of one text. */
function twinScore(a: Part, b: Part): number {
  const first = wordSetOf(a);
  const second = wordSetOf(b);
  const isLong = Math.min(first.size, second.size) >= TWIN_WORDS;
  if (!extendsOther(a, b) && (!isLong || similarity(a, b) < TWIN_SIMILARITY)) return 0;
  return areTwoEvents(a, b) || areDistinct(a, b) ? 0 : likeness(first, second);
}

/** Whether one has all of the other's words, and more. */
function extendsOther(a: Part, b: Part): boolean {
  const first = wordSetOf(a);
  const second = wordSetOf(b);
  const fewer = Math.min(first.size, second.size);
  return fewer >= 3 && first.size !== second.size && sharedWords(first, second) === fewer;
}

/** A log may say the same thing twice, for example on two days. */
function areTwoEvents(a: Part, b: Part): boolean {
  return [a, b].every((part) => part.rules.isEvent(openingOf(part))) || differIn(dateOfPart, a, b);
}

function oneHoldsOther(a: Part, b: Part): boolean {
  if (a.kind !== "section") return true;
  const holds = (outer: Part, inner: Part) => {
    const lines = new Set(linesOf(outer.text));
    return linesOf(inner.text).every((line) => lines.has(line));
  };
  return holds(a, b) || holds(b, a);
}
