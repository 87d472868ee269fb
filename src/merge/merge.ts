import { mergeLines, mergeLinesCleanly } from "./basics/line-merge.js";
import { writePieces } from "./basics/markers.js";
import type { MergeOptions, MergeResult } from "./basics/result.js";
import { applyForm, inOneForm } from "./basics/text-form.js";
import { type Dispute, isDispute, mapThree, type Piece, pick, type Three } from "./basics/three-way.js";
import { mergeTrees, type TreeContext } from "./combining/tree-merge.js";
import { fieldsOf, mergeFrontMatter, removedEntries, splitFrontMatter } from "./front-matter.js";
import { furtherCopy, settleAnchor, settleMarker } from "./session-copies.js";

export type { Conflict, MergeOptions, MergeResult } from "./basics/result.js";

/** Merges two versions of a Markdown file that both came from `base`, which is empty if both sides added the file. */
export function merge(base: string, ours: string, theirs: string, options: MergeOptions = {}): MergeResult {
  const whole = pick({ base, ours, theirs });
  if (whole !== undefined) return { text: whole, conflicts: [], notices: [] };

  const { form, texts } = inOneForm({ base, ours, theirs });
  const files = mapThree(texts, splitFrontMatter);
  const removedIds = new Set([...removedEntries(files.ours), ...removedEntries(files.theirs)]);
  const context: TreeContext = { policies: options.sections, notices: [], eol: form.eol, removedIds };
  const front = mergeFrontMatter(
    mapThree(files, (file) => file.front),
    context,
  );
  const bodies = mapThree(files, (file) => file.body);
  const body = mergeBody(bodies, context);
  const further = furtherCopy(mapThree(files, (file) => fieldsOf(file.front)));
  const pieces = [...settleMarker(front, further), ...settleAnchor(body.pieces, bodies, further)];
  const { text, conflicts } = writePieces(pieces, form.eol, options);
  // A closing marker needs its newline.
  const finalNewline = form.finalNewline || (conflicts.length > 0 && !options.favor);
  return {
    text: applyForm(text, { ...form, finalNewline }),
    conflicts,
    notices: [...context.notices, ...body.notices],
  };
}

function mergeBody(bodies: Three<string>, context: TreeContext): { pieces: Piece[]; notices: string[] } {
  const whole = pick(bodies);
  if (whole !== undefined) return { pieces: [whole], notices: [] };
  const notices: string[] = [];
  const pieces = mergeTrees(bodies, { ...context, notices });
  if (!pieces) return { pieces: mergeLines(bodies), notices: [] };

  // A doubt about the structure does not stop a merge that git would make. A doubled or returning entry does.
  const disputes = pieces.filter(isDispute);
  const isDoubt = ({ reason, revives }: Dispute) => reason !== "id" && reason !== "moved" && !revives;
  const onlyDoubts = disputes.length > 0 && disputes.every(isDoubt) && context.removedIds.size === 0;
  const byLines = onlyDoubts ? mergeLinesCleanly(bodies) : undefined;
  return byLines === undefined ? { pieces, notices } : { pieces: [byLines], notices: [] };
}
