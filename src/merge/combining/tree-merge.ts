import type { MergeContext } from "../basics/rules.js";
import { type ConflictReason, mapThree, type Piece, pick, type Side, type Three } from "../basics/three-way.js";
import { joinAdditions } from "../matching/additions.js";
import { matchParts } from "../matching/match.js";
import { isInSnapshot, laterSection } from "../matching/snapshots.js";
import { isUntouched, partOf, type Unit, Units } from "../matching/units.js";
import { liftFooter } from "../parts/footer.js";
import { allPartsOf, outlinesOf, type Part } from "../parts/outline.js";
import { PartMap } from "../parts/part-map.js";
import { mergeHeads } from "./block-merge.js";
import { type Child, Children } from "./children.js";
import { misfitsAmong } from "./placement.js";
import { gapBetween } from "./spacing.js";

/** Merges section by section. Undefined if a side rewrote a large file, or if the sides' moves would lose a part. */
export function mergeTrees(texts: Three<string>, context: MergeContext): Piece[] | undefined {
  const outlines = outlinesOf(texts, context.rules);
  const roots = mapThree(outlines, ({ root }) => root);
  liftFooter(roots);
  const ours = matchParts(roots.base, roots.ours);
  const theirs = ours && matchParts(roots.base, roots.theirs);
  if (!ours || !theirs) return undefined;
  const units = new Units(roots.base, { ours, theirs });
  const root = units.of(roots.base);
  joinAdditions(root, units);

  const writer = new Writer(units, new Children(root, units), context);
  writer.writeChildren(root);
  const tails = mapThree(outlines, ({ tail }) => tail);
  return writer.leftOutAMove(root) ? undefined : [...writer.pieces, pick(tails) ?? tails.ours];
}

class Writer {
  readonly pieces: Piece[] = [];
  /** The parts that are in the result, merged or inside a conflict. */
  private readonly written = new PartMap<true>();

  constructor(
    private readonly units: Units,
    private readonly children: Children,
    private readonly context: MergeContext,
  ) {}

  writeChildren(parent: Unit, children = this.children.of(parent), after?: Unit): void {
    const merged = children.flatMap((child) => ("unit" in child ? [child.unit] : []));
    const misfits = misfitsAmong(merged, parent, this.units);
    let previous = after;
    for (const child of children) {
      const members = "unit" in child ? [child.unit] : child.ours.length > 0 ? child.ours : child.theirs;
      if (!members[0]) continue;
      this.pieces.push(gapBetween(previous, members[0], parent, this.units, this.context.eol));
      previous = members.at(-1);
      if (!("unit" in child)) this.writeClash(child, child.reason, child.revives);
      else if (misfits.has(child.unit)) this.writeWhole(child.unit, "placement");
      else this.writeUnit(child.unit);
    }
  }

  /** Whether a moved part is missing from the result, as when each side moved one section into the other. */
  leftOutAMove(root: Unit): boolean {
    return allPartsOf(partOf(root)).some((part) => {
      const { ours, theirs } = this.units.of(part);
      const moved = ours && theirs && this.units.parentOf(ours) !== this.units.parentOf(theirs);
      return moved && !(this.written.has(ours) && this.written.has(theirs));
    });
  }

  private writeUnit(unit: Unit): void {
    const { base, ours, theirs } = unit;
    if (ours && theirs) this.written.set(ours, true).set(theirs, true);
    if (isUntouched(unit)) {
      this.pieces.push(partOf(unit).text);
      return;
    }
    const later = laterSection(unit, this.context);
    if (later) {
      this.writeSnapshot(unit, later);
    } else if (unit.conflict) {
      this.writeWhole(unit, unit.conflict);
    } else {
      const head = ours && theirs ? mergeHeads(base, ours, theirs, this.context) : [partOf(unit).head];
      for (const piece of head) this.pieces.push(piece);
      if (ours?.children.length || theirs?.children.length) this.writeChildren(unit);
    }
  }

  private writeSnapshot(unit: Unit, winner: Side): void {
    const section = unit[winner] as Part;
    const snapshot = section.children.filter(isInSnapshot);
    this.pieces.push(section.head + snapshot.map((part) => part.gap + this.textOf(part)).join(""));
    const isOutside = (child: Child) =>
      ("unit" in child ? [child.unit] : [...child.ours, ...child.theirs]).every((each) => !isInSnapshot(partOf(each)));
    const last = snapshot.at(-1);
    this.writeChildren(unit, this.children.of(unit).filter(isOutside), last && this.units.of(last));
  }

  private writeWhole(unit: Unit, reason: ConflictReason): void {
    const members = mapThree(unit, (part) => (part ? [unit] : []));
    this.writeClash(members, reason);
  }

  private writeClash(members: Three<Unit[]>, reason: ConflictReason, revives?: boolean): void {
    const text = (version: keyof typeof members) => {
      const parts = members[version].flatMap((unit) => unit[version] ?? []);
      const show = (part: Part) => (version === "base" ? part.text : this.textOf(part));
      return parts.map((part, index) => (index > 0 ? part.gap : "") + show(part)).join("");
    };
    this.pieces.push({ base: text("base"), ours: text("ours"), theirs: text("theirs"), reason, revives });
  }

  /** A side's part as it stands, less the children that the other side moved out of it. */
  private textOf(part: Part): string {
    this.written.set(part, true);
    const remaining = part.children.filter((child) => !this.children.hasLeft(child));
    return part.head + remaining.map((child) => child.gap + this.textOf(child)).join("");
  }
}
