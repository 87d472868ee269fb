import { uniquePairs } from "../basics/align.js";
import { type ConflictReason, pick, SIDES, type Side, type Three } from "../basics/three-way.js";
import { allPartsOf, type Part } from "../parts/outline.js";
import { PartMap } from "../parts/part-map.js";
import { idOf, keyOf } from "../parts/traits.js";

/** The versions of one section, block or item. An addition has no `base`, and a side that deleted it has no part. */
export interface Unit extends Three<Part | undefined> {
  /** Set when the sides' parts are not merged, but written whole as a conflict with this reason. */
  conflict: ConflictReason | undefined;
}

/** The unit of every part of the three versions. */
export class Units {
  private readonly byPart = new PartMap<Unit>();

  constructor(base: Part, partners: Record<Side, PartMap<Part>>) {
    dropDisagreeingMatches(base, partners);
    for (const part of [base, ...allPartsOf(base)]) {
      const [ours, theirs] = [partners.ours.get(part), partners.theirs.get(part)];
      this.register({ base: part, ours, theirs, conflict: undefined });
    }
    for (const side of SIDES) {
      const root = partners[side].get(base);
      for (const part of root ? allPartsOf(root) : []) {
        if (this.byPart.has(part)) continue;
        this.register({ base: undefined, ours: undefined, theirs: undefined, conflict: undefined, [side]: part });
      }
    }
  }

  of(part: Part): Unit {
    return this.byPart.get(part) as Unit;
  }

  childrenOf(part: Part | undefined): Unit[] {
    return part?.children.map((child) => this.of(child)) ?? [];
  }

  parentOf(part: Part | undefined): Unit | undefined {
    return part?.parent && this.of(part.parent);
  }

  /** Makes one unit of what each side added. */
  join(ours: Part, theirs: Part, conflict?: ConflictReason): void {
    this.register({ base: undefined, ours, theirs, conflict });
  }

  /** The parent that a unit gets. Undefined when the sides gave it two. */
  homeOf({ base, ours, theirs }: Unit): Unit | undefined {
    if (!ours || !theirs) return this.parentOf(ours ?? theirs);
    return pick({ base: this.parentOf(base), ours: this.parentOf(ours), theirs: this.parentOf(theirs) });
  }

  private register(unit: Unit): void {
    if (unit.base) this.byPart.set(unit.base, unit);
    if (unit.ours) this.byPart.set(unit.ours, unit);
    if (unit.theirs) this.byPart.set(unit.theirs, unit);
  }
}

/** A new text that both sides have is one thing, even if each side's copy was traced to another part of the base. */
function dropDisagreeingMatches(base: Part, partners: Record<Side, PartMap<Part>>): void {
  const [ours = [], theirs = []] = SIDES.map((side) => {
    const root = partners[side].get(base);
    return root ? allPartsOf(root).filter((part) => partners[side].get(part)?.head !== part.head) : [];
  });
  for (const [a, b] of uniquePairs(ours, theirs, ({ head }) => head)) {
    if (partners.ours.get(a) === partners.theirs.get(b)) continue;
    unlinkIfGuessed(partners.ours, a);
    unlinkIfGuessed(partners.theirs, b);
  }
}

/** A match by id or by key is certain, and stays. */
function unlinkIfGuessed(links: PartMap<Part>, part: Part): void {
  const origin = links.get(part);
  if (!origin || keyOf(origin) === keyOf(part) || idOf(part) !== undefined) return;
  links.delete(origin);
  links.delete(part);
}

/** Any one version of a unit, a side's if there is one. */
export function partOf({ base, ours, theirs }: Unit): Part {
  return (ours ?? theirs ?? base) as Part;
}

/** Added by one side alone. */
export function isAddition({ base, ours, theirs }: Unit): boolean {
  return !base && !(ours && theirs);
}

export function isUntouched({ base, ours, theirs }: Unit): boolean {
  return base !== undefined && base.text === ours?.text && base.text === theirs?.text;
}
