import { mapThree, VERSIONS } from "../basics/three-way.js";
import { partOf, type Unit, type Units } from "../matching/units.js";
import { nextOf, type Part, previousOf } from "../parts/outline.js";

/** The blank lines and rules between two merged siblings, or before a first child: as the file has them. */
export function gapBetween(previous: Unit | undefined, unit: Unit, parent: Unit, units: Units, eol: string): string {
  const gapIn = (part: Part | undefined) => {
    if (!part || units.parentOf(part) !== parent) return undefined;
    const before = previousOf(part);
    return (before && units.of(before)) === previous ? part.gap : undefined;
  };
  const { base, ours, theirs } = mapThree(unit, gapIn);
  const kept = ours === base ? (theirs ?? ours) : (ours ?? theirs);
  return kept ?? (previous ? newGap(previous, unit, eol) : firstGap(unit, parent, eol));
}

function firstGap(unit: Unit, parent: Unit, eol: string): string {
  const { kind } = partOf(unit);
  const model = VERSIONS.map((version) => parent[version]?.children[0]).find((part) => part?.kind === kind);
  return model?.gap ?? (partOf(parent).head === "" || (kind === "item" && partOf(parent).kind === "item") ? "" : eol);
}

/** For two that no version has side by side: the gap that either has towards a neighbour like the other. */
function newGap(previous: Unit, unit: Unit, eol: string): string {
  const [first, second] = [partOf(previous), partOf(unit)];
  const alike = (part: Part | undefined, model: Part) => part?.kind === model.kind && part.level === model.level;
  const gaps = VERSIONS.flatMap((version) => {
    const [own, following] = [unit[version], previous[version] && nextOf(previous[version])];
    return [
      own && alike(previousOf(own), first) ? own.gap : [],
      alike(following, second) ? (following?.gap ?? []) : [],
    ];
  }).flat();
  const tight = first.kind === second.kind && (first.kind === "item" || first.kind === "row");
  const [widest = tight ? "" : eol] = gaps.sort((a, b) => b.length - a.length);
  // Without a blank line, a paragraph would run on, or a rule would turn it into a heading.
  return tight || /^\s*\n/.test(widest) ? widest : eol + widest;
}
