import diff3Merge from "diff3";
import { linesOf } from "../../markdown/lines.js";
import { longestRising } from "./align.js";
import { isClash, mapThree, type Piece, pick, type Three } from "./three-way.js";

/** diff3 takes quadratic time on rewritten text, so a longer stretch without a common line is one conflict. */
const MAX_STRETCH_LINES = 600;

/** Merges line by line, as git does. */
export function mergeLines(texts: Three<string>): Piece[] {
  return [...mergeSequences(mapThree(texts, linesOf))];
}

/** Undefined at the first conflict. */
export function mergeLinesCleanly(texts: Three<string>): string | undefined {
  return cleanly(mergeSequences(mapThree(texts, linesOf)));
}

/** The pieces as one text. Undefined if one of them is a conflict. */
export function cleanly(pieces: Iterable<Piece>): string | undefined {
  let text = "";
  for (const piece of pieces) {
    if (isClash(piece)) return undefined;
    text += piece;
  }
  return text;
}

/** diff3, on the stretches between the lines (or words) that all three versions have. */
export function* mergeSequences(lines: Three<string[]>): Generator<Piece> {
  let from: Three<number> = { base: 0, ours: 0, theirs: 0 };
  for (const to of [...anchorsOf(lines), mapThree(lines, ({ length }) => length)]) {
    const stretchOf = (version: keyof typeof lines) => lines[version].slice(from[version], to[version]);
    yield* mergeStretch({ base: stretchOf("base"), ours: stretchOf("ours"), theirs: stretchOf("theirs") });
    yield lines.base[to.base] ?? "";
    from = mapThree(to, (index) => index + 1);
  }
}

/** The positions of lines that stand once in each version, and in the same order. */
function anchorsOf(lines: Three<string[]>): Three<number>[] {
  const positions = mapThree(lines, positionsOf);
  const common: Three<number>[] = [];
  for (const [line, base] of positions.base) {
    const [ours, theirs] = [positions.ours.get(line) ?? -1, positions.theirs.get(line) ?? -1];
    if (Math.min(base, ours, theirs) >= 0 && line.trim() !== "") common.push({ base, ours, theirs });
  }
  const inOurs = longestRising(common, ({ ours }) => ours);
  const inTheirs = new Set(longestRising(common, ({ theirs }) => theirs));
  return inOurs.filter((anchor) => inTheirs.has(anchor));
}

/** The position of each line, or -1 for one that repeats. */
function positionsOf(lines: string[]): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [index, line] of lines.entries()) positions.set(line, positions.has(line) ? -1 : index);
  return positions;
}

function mergeStretch({ base, ours, theirs }: Three<string[]>): Piece[] {
  const texts = mapThree({ base, ours, theirs }, (lines) => lines.join(""));
  const plain = pick(texts);
  if (plain !== undefined) return [plain];
  if (Math.max(base.length, ours.length, theirs.length) > MAX_STRETCH_LINES) return [{ ...texts, reason: "changed" }];
  return diff3Merge(ours, base, theirs).map((region): Piece => {
    if ("ok" in region) return region.ok.join("");
    const { o, a, b } = region.conflict;
    const reason = o.length === 0 ? "added" : a.length === 0 || b.length === 0 ? "deleted" : "changed";
    return { base: o.join(""), ours: a.join(""), theirs: b.join(""), reason };
  });
}
