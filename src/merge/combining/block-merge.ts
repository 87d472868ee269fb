import { FACETS, type Facets, facetsOf } from "../basics/item-key.js";
import { cleanly, mergeLines } from "../basics/line-merge.js";
import type { MergeContext, MergeRules } from "../basics/rules.js";
import { isClash, mapThree, type Piece, pick, SIDES, type Three } from "../basics/three-way.js";
import { laterLine } from "../matching/snapshots.js";
import type { Part } from "../parts/outline.js";
import { idOf, isCode, keyOf } from "../parts/traits.js";
import { mergeMarkup } from "./markup.js";
import { mergeRecordLines } from "./record-lines.js";
import { mergeSentences } from "./sentences.js";

/** Merges the own lines of a part that both sides have. */
export function mergeHeads(base: Part | undefined, ours: Part, theirs: Part, context: MergeContext): Piece[] {
  const heads = { base: base?.head ?? "", ours: ours.head, theirs: theirs.head };
  const whole = pick(heads) ?? mergeByKind(heads, base, ours, theirs);
  if (whole !== undefined) return [whole];

  const settleLine = (lines: Three<string>) => (isCode(ours) ? undefined : laterLine(lines, context));
  const pieces = mergeLines(heads).map((piece): Piece => {
    if (!isClash(piece)) return piece;
    const records = settleLine(piece) ?? (base && mergeRecordLines(piece, base, settleLine));
    const settled = records ?? (isCode(ours) || ours.kind === "item" ? undefined : mergeMarkup(piece));
    return settled ?? (!base && idOf(ours) ? { ...piece, reason: "id" } : piece);
  });
  const isProse = ours.kind === "paragraph" || ours.kind === "quote";
  const bySentence = isProse && pieces.some(isClash) ? mergeSentences(heads) : undefined;
  return bySentence === undefined ? pieces : [bySentence];
}

function mergeByKind(heads: Three<string>, base: Part | undefined, ours: Part, theirs: Part): string | undefined {
  if (ours.kind === "item") return mergeItem(mapThree(heads, facetsOf), base === undefined, ours.rules);
  if (ours.kind === "section") return mergeHeading(heads);
  if (ours.kind !== "row" && ours.kind !== "table") return undefined;
  // A side that only lined up the columns has not changed the row.
  if (keyOf(theirs) === keyOf(base ?? ours)) return ours.head;
  return base && keyOf(ours) === keyOf(base) ? theirs.head : undefined;
}

/** One side may change a heading's level and the other its text. */
function mergeHeading(heads: Three<string>): string | undefined {
  const level = pick(mapThree(heads, (head) => /^#+ /.exec(head)?.[0]));
  const title = pick(mapThree(heads, (head) => head.replace(/^#+ /, "")));
  return level && title && Object.values(heads).every((head) => head.startsWith("#")) ? level + title : undefined;
}

function mergeItem(facets: Three<Facets>, isNew: boolean, rules: MergeRules): string | undefined {
  // Two sides that each ticked an item, in two wordings, disagree about what was done.
  const bothTicked = SIDES.every((side) => facets[side].checkbox !== facets.base.checkbox);
  if (bothTicked && facets.ours.wording !== facets.theirs.wording) return undefined;
  const merged = FACETS.map((name) => {
    const values = mapThree(facets, (each) => each[name]);
    return pick(values) ?? (name === "comment" ? rules.mergeMetadata(values) : settleFacet(name, values, isNew));
  });
  return merged.includes(undefined) ? undefined : merged.join("");
}

function settleFacet(name: keyof Facets, values: Three<string>, isNew: boolean): string | undefined {
  const { ours, theirs } = values;
  if (name === "ending" || (name === "bullet" && !/\d/.test(ours + theirs) && ours.length === theirs.length))
    return ours;
  if (name === "checkbox" && ours.toLowerCase() === theirs.toLowerCase()) return ours;
  // An item is written before it is ticked, so the ticked copy is the later one.
  if (name === "checkbox" && isNew)
    return ours.startsWith("[ ]") ? theirs : theirs.startsWith("[ ]") ? ours : undefined;

  if (name !== "wording") return undefined;
  const lines = mergeLines(mapThree(values, (wording) => `${wording}\n`));
  const pieces = lines.map((piece) => (isClash(piece) ? (mergeMarkup(piece) ?? piece) : piece));
  return cleanly(pieces)?.slice(0, -1) ?? mergeSentences(values);
}
