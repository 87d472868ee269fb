import { findFrontMatter, keyOnLine } from "../markdown/front-matter-lines.js";
import { linesOf } from "../markdown/lines.js";
import { runsOf } from "./basics/align.js";
import { mergeLines } from "./basics/line-merge.js";
import type { MergeContext } from "./basics/rules.js";
import { mapThree, type Piece, pick, type Three } from "./basics/three-way.js";
import { laterLine } from "./matching/snapshots.js";
import { mergeList } from "./yaml-list.js";

// Front matter is merged as text, key by key, so that it need not be valid YAML and no value is written anew.

export interface SplitFile {
  /** The front matter with both of its `---` lines, or nothing. */
  front: string;
  body: string;
}

export function splitFrontMatter(text: string): SplitFile {
  const lines = text.startsWith("---") ? linesOf(text) : [];
  const front = lines.slice(0, findFrontMatter(lines)?.end ?? 0).join("");
  return { front, body: text.slice(front.length) };
}

export function mergeFrontMatter(fronts: Three<string>, context: MergeContext): Piece[] {
  const { base, ours, theirs } = mapThree(fronts, fieldsOf);
  if (!base || !ours || !theirs || fronts.ours === "" || fronts.theirs === "") return mergeLines(fronts);
  const fields = keysInOrder([...ours.keys()], [...theirs.keys()]).flatMap((key) => {
    const texts = mapThree({ base, ours, theirs }, (each) => each.get(key) ?? "");
    return context.rules.mergeKey(key, texts) ?? mergeField(texts, context);
  });
  const fences = linesOf(fronts.ours);
  return [fences[0] ?? "", ...fields, fences.at(-1) ?? ""];
}

/** The lines of each key. Comments before the first key are under "". Undefined when a key stands twice. */
export function fieldsOf(front: string): Map<string, string> | undefined {
  const groups = runsOf(linesOf(front).slice(1, -1), (line) => keyOnLine(line) !== undefined);
  const fields = new Map(groups.map((lines) => [keyOnLine(lines[0] ?? "") ?? "", lines.join("")]));
  return fields.size === groups.length ? fields : undefined;
}

/** Our keys, with each of the others after the key that it follows on their side. */
function keysInOrder(ours: string[], theirs: string[]): string[] {
  const known = new Set(ours);
  const runs = runsOf(theirs, (key) => known.has(key));
  const followers = new Map(runs.map(([first, ...rest]) => [first, rest]));
  const leading = runs[0]?.some((key) => known.has(key)) ? [] : (runs[0] ?? []);
  return [...leading, ...ours.flatMap((key) => [key, ...(followers.get(key) ?? [])])];
}

function mergeField(texts: Three<string>, context: MergeContext): Piece[] {
  const whole = pick(texts) ?? mergeList(texts) ?? laterLine(texts, context);
  if (whole !== undefined) return [whole];
  return texts.base === "" ? [{ ...texts, reason: "added" }] : mergeLines(texts);
}
