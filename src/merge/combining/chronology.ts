import { findDate } from "../../text/dates.js";
import { runsOf } from "../basics/align.js";
import { partOf, type Unit } from "../matching/units.js";
import { type Part, remembered } from "../parts/outline.js";
import { dateOfPart, idOf, openingOf, serialOf } from "../parts/traits.js";

/** A place on a scale. Only places on one scale can be compared. */
interface Moment {
  scale: string;
  value: number[];
}

const momentOf = remembered((part): Moment | undefined => {
  const version = /^section (\d+(?:\.\d+)+)(-\D*(\d*))?/.exec(serialOf(part) ?? "");
  if (version) {
    const [major = 0, minor = 0, patch = 0, build = 0] = version[1]?.split(".").map(Number) ?? [];
    // A prerelease comes before its release.
    return { scale: "version", value: [major, minor, patch, build, version[2] ? 0 : 1, Number(version[3] ?? 0)] };
  }
  const date = dateOfPart(part) ?? (idOf(part) ? findDate(part.rules.entryTime(part.text) ?? "")?.time : undefined);
  if (date !== undefined) return { scale: `${part.kind} date`, value: [date] };
  const clock = /^\W{0,3}(\d\d):(\d\d)\b/.exec(openingOf(part));
  if (clock) return { scale: `${part.kind} clock`, value: [Number(clock[1]), Number(clock[2])] };
  const [, series, number] = /^(\D+)(\d+)$/.exec(serialOf(part) ?? "") ?? [];
  return series ? { scale: series, value: [Number(number)] } : undefined;
});

function compare(a: Part | undefined, b: Part | undefined): number {
  const [first, second] = [a && momentOf(a), b && momentOf(b)];
  if (!first || first.scale !== second?.scale) return 0;
  return Math.sign(first.value.map((value, index) => value - (second.value[index] ?? 0)).find(Boolean) ?? 0);
}

/** Above 0 where a parent's children mostly run from old to new, below 0 where they run from new to old. */
const trendOf = remembered(({ children }) => {
  const dated = children.filter(momentOf);
  return dated.reduce((trend, part, index) => trend + compare(part, dated[index - 1]), 0);
});

/**
 * Interleaves what the two sides added at one place, by date, time, version or number, in the direction that their
 * siblings run. Each side keeps its own order, and an undated part stays with the dated one before it.
 * Undefined unless both begin on one scale.
 */
export function interleave(ours: Unit[], theirs: Unit[]): Unit[] | undefined {
  const [first, second] = [ours[0]?.ours, theirs[0]?.theirs];
  const scale = first && momentOf(first)?.scale;
  if (!scale || !first.parent || !second?.parent || momentOf(second)?.scale !== scale) return undefined;
  // With nothing to go by, releases are listed newest first, and all else oldest first.
  const direction = Math.sign(trendOf(first.parent) + trendOf(second.parent)) || (scale === "version" ? -1 : 1);
  const entriesOf = (run: Unit[]) => runsOf(run, (unit) => momentOf(partOf(unit))?.scale === scale).reverse();
  const [left, right] = [entriesOf(ours), entriesOf(theirs)];
  const merged: Unit[][] = [];
  while (left.length > 0 && right.length > 0) {
    const order = compare(left.at(-1)?.[0]?.ours, right.at(-1)?.[0]?.theirs) * direction;
    merged.push((order <= 0 ? left : right).pop() ?? []);
  }
  return [...merged, ...left.reverse(), ...right.reverse()].flat();
}
