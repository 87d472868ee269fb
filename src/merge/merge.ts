import { mergeLines, mergeLinesCleanly } from "./basics/line-merge.js";
import { writePieces } from "./basics/markers.js";
import type { MergeOptions, MergeResult } from "./basics/result.js";
import type { MergeContext, MergeRules } from "./basics/rules.js";
import { applyForm, inOneForm } from "./basics/text-form.js";
import { type Clash, isClash, mapThree, type Piece, pick, type Three } from "./basics/three-way.js";
import { mergeTrees } from "./combining/tree-merge.js";
import { mergeFrontMatter, type SplitFile, splitFrontMatter } from "./front-matter.js";

/** Merges the versions of a Markdown file: its front matter key by key, and its body by its structure. */
export function mergeMarkdown(
  versions: Three<string>,
  options: MergeOptions,
  rulesFor: (files: Three<SplitFile>) => MergeRules,
): MergeResult {
  const whole = pick(versions);
  if (whole !== undefined) return { text: whole, conflicts: [], notices: [] };

  const { form, texts } = inOneForm(versions);
  const files = mapThree(texts, splitFrontMatter);
  const context: MergeContext = { rules: rulesFor(files), eol: form.eol, notices: [] };
  const pieces = (["front", "body"] as const).flatMap((where) => {
    const parts = mapThree(files, (file) => file[where]);
    return (where === "front" ? mergeFrontMatter : mergeBody)(parts, context).map((piece) => {
      const winner = isClash(piece) && context.rules.winnerOf(piece, where);
      return winner ? piece[winner] : piece;
    });
  });
  const { text, conflicts } = writePieces(pieces, form.eol, options);
  // A closing marker needs its newline.
  const finalNewline = form.finalNewline || (conflicts.length > 0 && !options.favor);
  return { text: applyForm(text, { ...form, finalNewline }), conflicts, notices: context.notices };
}

function mergeBody(bodies: Three<string>, context: MergeContext): Piece[] {
  const whole = pick(bodies);
  if (whole !== undefined) return [whole];
  const notices: string[] = [];
  const pieces = mergeTrees(bodies, { ...context, notices });
  if (!pieces) return mergeLines(bodies);

  // If git would merge the lines cleanly, take its result, unless that doubles an entry or brings one back.
  const clashes = pieces.filter(isClash);
  const isDoubt = ({ reason, revives }: Clash) => reason !== "id" && reason !== "moved" && !revives;
  const onlyDoubts = clashes.length > 0 && clashes.every(isDoubt) && context.rules.removedIds.size === 0;
  const byLines = onlyDoubts ? mergeLinesCleanly(bodies) : undefined;
  if (byLines !== undefined) return [byLines];
  context.notices.push(...notices);
  return pieces;
}
