import { firstIndexWhere } from "../../text/bisect.js";

export type Pair<T> = [T, T];

/** The longest subsequence whose ranks rise, in O(n log n). */
export function longestRising<T>(values: readonly T[], rank: (value: T) => number): T[] {
  interface Chain {
    value: T;
    rank: number;
    before: Chain | undefined;
  }
  const ends: Chain[] = [];
  for (const value of values) {
    const own = rank(value);
    // Most values simply continue the longest chain.
    const continues = (ends.at(-1)?.rank ?? own) < own;
    const place = continues ? ends.length : firstIndexWhere(ends.length, (at) => (ends[at]?.rank ?? own) >= own);
    ends[place] = { value, rank: own, before: place > 0 ? ends[place - 1] : undefined };
  }
  const rising: T[] = [];
  for (let chain = ends.at(-1); chain; chain = chain.before) rising.push(chain.value);
  return rising.reverse();
}

/** The values whose key stands exactly once on the left and once on the right, in the order of the left. */
export function uniquePairs<T>(
  left: readonly T[],
  right: readonly T[],
  keyOf: (value: T) => string | undefined,
): Pair<T>[] {
  if (left.length === 0 || right.length === 0) return [];
  const slots = new Map<string, { left: T; right: T | undefined; repeated: boolean }>();
  for (const value of left) {
    const key = keyOf(value);
    if (key !== undefined) slots.set(key, { left: value, right: undefined, repeated: slots.has(key) });
  }
  if (slots.size === 0) return [];
  for (const value of right) {
    const key = keyOf(value);
    const slot = key === undefined ? undefined : slots.get(key);
    if (!slot) continue;
    slot.repeated ||= slot.right !== undefined;
    slot.right = value;
  }
  const pairs: Pair<T>[] = [];
  for (const slot of slots.values())
    if (slot.right !== undefined && !slot.repeated) pairs.push([slot.left, slot.right]);
  return pairs;
}

/** The `uniquePairs` of the candidates whose key is also unique among all of their siblings. */
export function uniqueAmong<T>(
  candidates: Pair<T[]>,
  siblings: Pair<T[]>,
  keyOf: (value: T) => string | undefined,
): Pair<T>[] {
  const pairs = uniquePairs(...candidates, keyOf);
  const unique = new Set(pairs.length > 0 ? uniquePairs(...siblings, keyOf).map(([left]) => left) : []);
  return pairs.filter(([left]) => unique.has(left));
}

export function mapPair<T, U>([left, right]: Pair<T>, change: (value: T) => U): Pair<U> {
  return [change(left), change(right)];
}

/** Cuts a list at the values that are in `cuts`, which are in no slice. There is one more slice than cuts made. */
export function cutAt<T>(values: readonly T[], cuts: ReadonlySet<T>): T[][] {
  const slices: T[][] = [[]];
  for (const value of values) {
    if (cuts.has(value)) slices.push([]);
    else slices.at(-1)?.push(value);
  }
  return slices;
}

/** Cuts a list before each value that `begins` a new run. */
export function runsOf<T>(values: readonly T[], begins: (value: T, previous: T) => boolean): T[][] {
  const runs: T[][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run && !begins(value, run.at(-1) as T)) run.push(value);
    else runs.push([value]);
  }
  return runs;
}
