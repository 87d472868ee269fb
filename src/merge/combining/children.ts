import { parseListItem } from "../../markdown/list-item.js";
import { unwrapped } from "../../text/compare.js";
import { sectionPolicy } from "../basics/policies.js";
import {
  type Clash,
  type ConflictReason,
  mapThree,
  otherSide,
  SIDES,
  type Side,
  type Three,
} from "../basics/three-way.js";
import { type AlignedRun, type Alignment, alignChildren } from "../matching/alignment.js";
import { isReleased } from "../matching/match.js";
import { type Rewrite, rewritesIn } from "../matching/rewrites.js";
import { isAddition, isUntouched, partOf, type Unit, type Units } from "../matching/units.js";
import { allPartsOf, type Part } from "../parts/outline.js";
import { dateOfPart, idOf, isCode, isNumberedAlike, isPlaceholder, ordinalOf } from "../parts/traits.js";
import { orderSegment } from "./order.js";

/** A unit to merge, or the units that each version sets against the others. */
export type Child = { unit: Unit } | (Three<Unit[]> & Pick<Clash, "reason" | "revives">);

/** Decides which children each merged parent has, and in what order. */
export class Children {
  private readonly alignments = new Map<Unit, Alignment>();
  private readonly rewrites: Record<Side, Map<Unit, Rewrite>> = { ours: new Map(), theirs: new Map() };

  constructor(
    root: Unit,
    private readonly units: Units,
  ) {
    // A part may be rewritten under one parent and moved to another, so all rewrites are known before any parent's turn.
    for (const part of root.base ? [root.base, ...allPartsOf(root.base)] : []) {
      const parent = units.of(part);
      if (part.children.length === 0 || isUntouched(parent)) continue;
      const alignment = alignChildren(parent, units);
      this.alignments.set(parent, alignment);
      for (const segment of alignment.segments) this.noteRewrites(segment, alignment);
    }
  }

  of(parent: Unit): Child[] {
    const alignment = this.alignments.get(parent) ?? alignChildren(parent, this.units);
    const placed = new Set<Unit>();
    return alignment.segments.flatMap((segment): Child[] => {
      const anchor = segment.anchor ? [{ unit: segment.anchor }] : [];
      if (segment.ours.length + segment.theirs.length === 0) return anchor;
      const ordered = orderSegment(segment, alignment, (unit, side) => this.belongs(unit, side, parent, alignment));
      const fresh = ordered.filter((unit) => !placed.has(unit));
      for (const unit of fresh) placed.add(unit);
      return [...this.childrenIn(segment, fresh, parent), ...anchor];
    });
  }

  /** Whether the other side moved this part to another parent. */
  hasLeft(part: Part): boolean {
    const home = this.units.homeOf(this.units.of(part));
    return home !== undefined && home !== this.units.parentOf(part);
  }

  private noteRewrites(segment: AlignedRun, alignment: Alignment): void {
    // A rewrite matters only where the other side did something to the same part.
    const touched = ({ base, ours, theirs }: Unit) => {
      const kept = ours ?? theirs;
      return kept?.text !== base?.text || this.units.parentOf(kept) !== this.units.parentOf(base);
    };
    if (!segment.base.some(touched)) return;
    for (const side of SIDES) {
      for (const [unit, rewrite] of rewritesIn(segment, side, alignment.stayed[side]))
        this.rewrites[side].set(unit, rewrite);
    }
  }

  /** Whether a unit goes where this side has it. */
  private belongs(unit: Unit, side: Side, parent: Unit, { stayed }: Alignment): boolean {
    const part = unit[side] as Part;
    const other = otherSide(side);
    if (isAddition(unit)) {
      const filled = isPlaceholder(part) && !parent.base && Boolean(parent[other]?.children.length);
      const bothEmpty = filled && parent[other]?.children.every(isPlaceholder);
      return !part.rules.removedIds.has(idOf(part) ?? "") && (!filled || Boolean(bothEmpty));
    }
    if (!unit[other]) return !this.isDeleted(unit, side);
    return !this.hasLeft(part) && !stayed[side].has(unit);
  }

  /** Whether the other side's deletion stands: this side has put nothing into the part that would go with it. */
  private isDeleted(unit: Unit, side: Side): boolean {
    const [base, part] = [unit.base, unit[side]];
    if (!base || !part || unit[otherSide(side)] || wordingOf(base) !== wordingOf(part)) return false;
    const moved = this.units.parentOf(part) !== this.units.parentOf(base);
    // What was moved out of a section did not go with that section, and what was rewritten was not deleted.
    const outlived = !this.units.parentOf(base)?.[otherSide(side)];
    if (moved && (outlived || this.rewrites[otherSide(side)].has(unit))) return false;
    return part.children.every((child) => this.hasLeft(child) || this.isDeleted(this.units.of(child), side));
  }

  private childrenIn(segment: AlignedRun, ordered: Unit[], parent: Unit): Child[] {
    const reason = this.disagreement(segment, ordered, parent);
    if (!reason) return ordered.map((unit) => this.childFor(unit, parent, segment));
    // The conflict shows each side's version of the stretch, without what was moved in or out.
    const present = new Set(ordered);
    const inBoth = new Set(segment.theirs);
    const shared = new Set(segment.ours.filter((unit) => inBoth.has(unit) && present.has(unit)));
    const isOwn = (unit: Unit) => (unit.ours && unit.theirs ? shared.has(unit) : unit.base || present.has(unit));
    const members = mapThree(segment, (all) => all.filter(isOwn));
    const others = ordered.filter((unit) => !isOwn(unit)).map((unit) => this.childFor(unit, parent, segment));
    return [{ ...members, reason }, ...others];
  }

  private disagreement(segment: AlignedRun, ordered: Unit[], parent: Unit): ConflictReason | undefined {
    const present = new Set(ordered);
    for (const unit of segment.base) {
      const [ours, theirs] = [this.rewrites.ours.get(unit), this.rewrites.theirs.get(unit)];
      if (!ours && !theirs) continue;
      if (present.has(unit)) return "changed";
      if (unit.ours || unit.theirs) continue;
      if (ours === "likely" || theirs === "likely") return ours && theirs ? "changed" : "deleted";
      if (ours && theirs && !this.comesAndGoes(unit, parent)) return "changed";
    }
    return bothWroteProse(ordered, parent) || bothNumbered(ordered) ? "added" : undefined;
  }

  /** A heading that is gone only because a release took its entries. It comes back for the other side's new ones. */
  private wasReleased(unit: Unit): boolean {
    const releaser = unit.ours ? "theirs" : "ours";
    const entries = this.units.childrenOf(unit.base);
    const released = ({ base, [releaser]: part }: Unit) => base && part && isReleased(base, part);
    return entries.length > 0 && entries.every(released);
  }

  private comesAndGoes(unit: Unit, parent: Unit): boolean {
    const { kind, rules } = partOf(unit);
    return kind === "item" && sectionPolicy(partOf(parent).title, rules.policies) === "merge-list";
  }

  private childFor(unit: Unit, parent: Unit, segment: AlignedRun): Child {
    const deleted = unit.base && !(unit.ours && unit.theirs);
    if (deleted ? this.wasReleased(unit) : this.units.homeOf(unit)) return { unit };
    const here = mapThree(unit, (part) => (part && (deleted || this.units.parentOf(part) === parent) ? [unit] : []));
    const { kind, head } = partOf(unit);
    const revives = (kind === "item" || kind === "row") && head !== unit.base?.head;
    if (deleted && isInPlace(unit, segment)) return { ...here, reason: "deleted", revives };
    return { ...here, reason: unit.base || idOf(partOf(unit)) ? "moved" : "added" };
  }
}

/** Whether the base has a unit in this very segment. */
function isInPlace(unit: Unit, { base }: AlignedRun): boolean {
  return base[(unit.base?.index ?? 0) - (base[0]?.base?.index ?? 0)] === unit;
}

/** What a deletion would lose. The spacing of prose, the bullet and the item's number are not that. */
function wordingOf(part: Part): string {
  const { kind, head } = part;
  return isCode(part) ? head : unwrapped(kind === "item" ? head.slice(parseListItem(head).marker.length) : head);
}

/** Both sides began one section or file, each with its own text. Under a date, those are two entries of a log. */
function bothWroteProse(ordered: Unit[], parent: Unit): boolean {
  if (parent.base?.text || dateOfPart(partOf(parent)) !== undefined) return false;
  const prose = ordered.filter((unit) => isAddition(unit) && !["section", "item", "row"].includes(partOf(unit).kind));
  return SIDES.every((side) => prose.some((unit) => unit[side]));
}

/** Both sides gave the next number of a list to an item of their own. */
function bothNumbered(ordered: Unit[]): boolean {
  const firstNumber = (side: Side) => {
    const added = ordered.filter(isAddition).flatMap((unit) => unit[side] ?? []);
    const numbered = added.find((part) => ordinalOf(part) !== undefined && !isNumberedAlike(part) && !idOf(part));
    return numbered && ordinalOf(numbered);
  };
  return firstNumber("ours") !== undefined && firstNumber("ours") === firstNumber("theirs");
}
