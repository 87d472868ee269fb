import type { Catalog } from "./catalog/catalog.js";

const SAME_FILE = 1;
const INSIDE_TARGET = 0.8;
const SAME_ENDING = 0.7;
/** For the folder that holds the target. Each folder further out counts half as much again. */
const AROUND_TARGET = 0.4;

/** For each catalog and row, from 0 to 1: how closely the paths that it names concern these files or folders. */
export function matchPaths(catalogs: readonly Catalog[], targets: readonly string[]): Float64Array[] {
  // An entry's paths stand between spaces.
  const needles = new Map<string, number>();
  const want = (needle: string, closeness: number) =>
    needles.set(needle, Math.max(closeness, needles.get(needle) ?? 0));
  for (const target of targets) {
    want(` ${target} `, SAME_FILE);
    want(` ${target}/`, INSIDE_TARGET);
    want(`/${target} `, SAME_ENDING);
    for (const ending of endingsOf(target)) want(` ${ending} `, SAME_ENDING);
    for (const [depth, folder] of foldersAround(target).reverse().entries())
      want(` ${folder} `, AROUND_TARGET / 2 ** depth);
  }
  const closestFirst = [...needles].sort((a, b) => b[1] - a[1]).map(([needle]) => needle);
  return catalogs.map(({ texts: { paths } }) => {
    const closest = new Map<number, number>();
    paths.searchAny(closestFirst, (row, needle) =>
      closest.set(row, Math.max(closest.get(row) ?? 0, needles.get(needle) ?? 0)),
    );
    const scores = new Float64Array(paths.size);
    // A record that cites many paths says less about each.
    for (const [row, closeness] of closest) scores[row] = closeness / Math.sqrt(paths.at(row).trim().split(" ").length);
    return scores;
  });
}

/** `b/c.ts` and `c.ts` for `a/b/c.ts`: the shorter ways to cite it. */
export function endingsOf(path: string): string[] {
  const parts = path.split("/");
  return parts.slice(1).map((_, index) => parts.slice(index + 1).join("/"));
}

/** `a` and `a/b` for `a/b/c.ts`. */
export function foldersAround(path: string): string[] {
  const parts = path.split("/");
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("/"));
}
