import { fenceAfter } from "../../markdown/fences.js";
import { linesOf } from "../../markdown/lines.js";
import { otherSide, pick, SIDES } from "../basics/three-way.js";
import { isAddition, isUntouched, partOf, type Unit, type Units } from "../matching/units.js";
import { lastLeafOf, nextOf, type Part, previousOf } from "../parts/outline.js";
import { captionOf, cellsOf, isCaption, isNumberedAlike, ordinalOf } from "../parts/traits.js";

const SENTENCE_CHARACTERS = 60;

/** The additions that would mean something else, or be read as something else, among the merged children. */
export function misfitsAmong(children: Unit[], parent: Unit, units: Units): Set<Unit> {
  const misfits = new Set<Unit>();
  if (!parent.ours || !parent.theirs || !children.some(isAddition)) return misfits;
  let lead: Unit | undefined;
  for (const [index, unit] of children.entries()) {
    const part = partOf(unit);
    if (part.kind !== "item") lead = unit;
    const previous = children[index - 1];
    if (previous && !mayFollow(previous, unit)) misfits.add(isAddition(unit) ? unit : previous);
    if (!isAddition(unit)) continue;
    if (!fitsParent(part, parent) || lostCaption(part, lead, units) || lostNeighbours(unit, units)) misfits.add(unit);
  }
  for (const unit of runTogether(children)) misfits.add(unit);
  for (const unit of doubledOrdinals(children)) misfits.add(unit);
  return new Set([...misfits].filter(isAddition));
}

/** A trait as the merged unit will have it. */
function merged<T>(unit: Unit, trait: (part: Part) => T): T {
  const { base, ours, theirs } = unit;
  const both = ours && theirs && pick({ base: base && trait(base), ours: trait(ours), theirs: trait(theirs) });
  return both ?? trait(partOf(unit));
}

const indentOf = ({ head }: Part) => /^[ \t]*/.exec(head)?.[0].replaceAll("\t", "    ").length ?? 0;
const levelOf = ({ level }: Part) => level;

function fitsParent(part: Part, parent: Unit): boolean {
  if (part.kind === "section") return part.level > merged(parent, levelOf);
  if (!part.parent) return true;
  if (part.kind === "row") return merged(parent, (table) => cellsOf(table).length) === cellsOf(part.parent).length;
  return part.parent.kind !== "item" || merged(parent, indentOf) === indentOf(part.parent);
}

function mayFollow(previous: Unit, unit: Unit): boolean {
  if (!isAddition(previous) && !isAddition(unit)) return true;
  const [first, second] = [partOf(previous), partOf(unit)];
  if (SIDES.some((side) => previous[side] && unit[side]) && first.kind !== "section" && second.kind !== "item")
    return true;
  if (isUnclosed(lastLeafOf(first))) return false;
  // Only a footer comes after a section without being one.
  if (first.kind === "section" && second.kind !== "section") return previousOf(second)?.kind === "section";
  if (first.kind === "section") return merged(unit, levelOf) <= merged(previous, levelOf);
  return first.kind !== "item" || second.kind === "section" || merged(unit, indentOf) < merged(previous, indentOf) + 2;
}

/** A fence or comment that was never closed swallows all that follows it. */
function isUnclosed({ kind, head }: Part): boolean {
  if (kind === "html") return head.trimStart().startsWith("<!--") && !head.includes("-->");
  const fenceAtEnd = (open: string | undefined, line: string) => fenceAfter(line.trimStart(), open);
  return kind === "fence" && linesOf(head).reduce(fenceAtEnd, undefined) !== undefined;
}

/** `lead` is the block that the item's list follows once merged. */
function lostCaption(part: Part, lead: Unit | undefined, units: Units): boolean {
  if (part.kind !== "item") return false;
  const own = captionOf(part);
  if (own) return units.of(own) !== lead;
  return lead !== undefined && isAddition(lead) && isCaption(partOf(lead));
}

/** Whether the other side moved away both neighbours of a new paragraph, which then has lost its context. */
function lostNeighbours(unit: Unit, units: Units): boolean {
  const part = partOf(unit);
  if (part.kind === "section" || part.kind === "item" || part.kind === "row") return false;
  const other = otherSide(unit.ours ? "ours" : "theirs");
  return [previousOf(part), nextOf(part)].every((neighbour) => {
    const moved = neighbour && units.of(neighbour)[other];
    return moved !== undefined && units.parentOf(moved) !== units.parentOf(part);
  });
}

/** The new paragraphs that the other side has too, but joined to another paragraph with no blank line. */
function runTogether(children: Unit[]): Unit[] {
  const changed = children.filter((unit) => partOf(unit).kind === "paragraph" && !isUntouched(unit));
  return SIDES.flatMap((side) => {
    const added = changed.filter((unit) => isAddition(unit) && unit[side]);
    if (added.length === 0) return [];
    const others = changed.flatMap((unit) =>
      unit[side]?.head === unit.base?.head ? (unit[otherSide(side)] ?? []) : [],
    );
    const lines = new Set(others.flatMap(({ head }) => linesOf(head)));
    const isDoubled = ({ head }: Part) =>
      head.length >= SENTENCE_CHARACTERS && linesOf(head).every((line) => lines.has(line));
    return added.filter((unit) => isDoubled(partOf(unit)));
  });
}

/** The items of a numbered list that would share a number which they share on neither side. */
function doubledOrdinals(children: Unit[]): Unit[] {
  const doubled: Unit[] = [];
  const holders = new Map<string, Unit>();
  for (const unit of children) {
    const ordinal = merged(unit, ordinalOf);
    if (ordinal === undefined) {
      holders.clear();
      continue;
    }
    const holder = holders.get(ordinal);
    holders.set(ordinal, unit);
    if (holder && ![unit, holder].map(partOf).some(isNumberedAlike)) doubled.push(holder, unit);
  }
  return doubled;
}
