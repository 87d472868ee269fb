import { cutAt, longestRising } from "../basics/align.js";
import { mapThree, type Side, type Three } from "../basics/three-way.js";
import type { Unit, Units } from "./units.js";

/** What each version has between two children that both sides left in place. */
export interface AlignedRun extends Three<Unit[]> {
  /** The child that ends it. The last segment has none. */
  anchor: Unit | undefined;
}

export interface Alignment {
  segments: AlignedRun[];
  /** The base's children that a side neither deleted nor moved. */
  stayed: Record<Side, Set<Unit>>;
}

/** Lines up the three versions of a parent's children. */
export function alignChildren(parent: Unit, units: Units): Alignment {
  const children = mapThree(parent, (part) => units.childrenOf(part));
  const stayedOn = (side: Side) => {
    const inherited = children[side].filter(({ base }) => base !== undefined && base.parent === parent.base);
    return new Set(longestRising(inherited, ({ base }) => base?.index ?? 0));
  };
  const stayed = { ours: stayedOn("ours"), theirs: stayedOn("theirs") };
  const anchors = children.base.filter((unit) => stayed.ours.has(unit) && stayed.theirs.has(unit));
  const cuts = new Set(anchors);
  const slices = mapThree(children, (all) => cutAt(all, cuts));
  const segments = slices.base.map((base, index) => ({
    base,
    ours: slices.ours[index] ?? [],
    theirs: slices.theirs[index] ?? [],
    anchor: anchors[index],
  }));
  return { segments, stayed };
}
