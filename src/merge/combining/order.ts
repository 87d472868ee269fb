import { cutAt, longestRising, runsOf } from "../basics/align.js";
import type { Side } from "../basics/three-way.js";
import type { AlignedRun, Alignment } from "../matching/alignment.js";
import { partOf, type Unit } from "../matching/units.js";
import { interleave } from "./chronology.js";

/** Units that a side put side by side, and the stretch of the base's positions that they could stand in. */
interface Run {
  units: Unit[];
  from: number;
  to: number;
}

/** Orders the units of a segment. `belongs` says whether a unit goes where this side has it. */
export function orderSegment(
  segment: AlignedRun,
  alignment: Alignment,
  belongs: (unit: Unit, side: Side) => boolean,
): Unit[] {
  if (segment.ours.length === 0 || segment.theirs.length === 0) {
    const side = segment.ours.length > 0 ? "ours" : "theirs";
    return segment[side].filter((unit) => belongs(unit, side));
  }
  const positions = new Map(segment.theirs.map((unit, index) => [unit, index]));
  const inBoth = segment.ours.filter((unit) => positions.has(unit) && belongs(unit, "ours"));
  const shared = longestRising(inBoth, (unit) => positions.get(unit) ?? 0);
  const [cuts, taken] = [new Set(shared), new Set(inBoth)];
  const theirSlices = cutAt(segment.theirs, cuts);
  return cutAt(segment.ours, cuts).flatMap((slice, index) => {
    const ours = runsIn(slice, segment, alignment.stayed.ours, (unit) => belongs(unit, "ours"));
    const wanted = (unit: Unit) => !taken.has(unit) && belongs(unit, "theirs");
    const theirs = runsIn(theirSlices[index] ?? [], segment, alignment.stayed.theirs, wanted);
    return [...weave(ours, theirs), ...shared.slice(index, index + 1)];
  });
}

function runsIn(slice: Unit[], segment: AlignedRun, stayed: Set<Unit>, wanted: (unit: Unit) => boolean): Run[] {
  const position = (unit: Unit | undefined) => unit?.base?.index;
  const [start, end] = [(position(segment.base[0]) ?? 0) - 1, (position(segment.base.at(-1)) ?? -1) + 1];
  const groups = runsOf(slice, (unit, previous) => stayed.has(unit) || stayed.has(previous));
  const runs = groups.map((group, index) => {
    const units = group.filter(wanted);
    const own = group[0] && stayed.has(group[0]) ? position(group[0]) : undefined;
    if (own !== undefined) return { units, from: own, to: own };
    const [before, after] = [position(groups[index - 1]?.[0]) ?? start, position(groups[index + 1]?.[0]) ?? end];
    return { units, from: before + 0.5, to: after - 0.5 };
  });
  return runs.filter(({ units }) => units.length > 0);
}

function weave(ours: Run[], theirs: Run[]): Unit[] {
  const woven: Unit[][] = [];
  const [left, right] = [ours.toReversed(), theirs.toReversed()];
  for (let [a, b] = [left.at(-1), right.at(-1)]; a && b; [a, b] = [left.at(-1), right.at(-1)]) {
    const oursFirst = a.from + a.to <= b.from + b.to;
    const bothNew = !Number.isInteger(a.from) && !Number.isInteger(b.from);
    if (bothNew && a.from <= b.to && b.from <= a.to) {
      woven.push(atOnePlace(a.units, b.units, oursFirst));
      left.pop();
      right.pop();
    } else {
      woven.push((oursFirst ? left : right).pop()?.units ?? []);
    }
  }
  return [...woven, ...[...left.reverse(), ...right.reverse()].map(({ units }) => units)].flat();
}

/** Items that continue a list go first, then other blocks, then sections, so that each keeps its own heading. */
function atOnePlace(ours: Unit[], theirs: Unit[], oursFirst: boolean): Unit[] {
  const [left, right] = [tiersOf(ours), tiersOf(theirs)];
  return left.flatMap((own, tier) => {
    const other = right[tier] ?? [];
    return interleave(own, other) ?? (oursFirst ? [...own, ...other] : [...other, ...own]);
  });
}

/** Leading items, the other blocks, then the sections of each level from the deepest. */
function tiersOf(run: Unit[]): Unit[][] {
  const tiers: Unit[][] = Array.from({ length: 8 }, () => []);
  let tier = 0;
  for (const unit of run) {
    const { kind, level } = partOf(unit);
    tier = Math.max(tier, kind === "item" ? 0 : kind === "section" ? 8 - level : 1);
    tiers[tier]?.push(unit);
  }
  return tiers;
}
