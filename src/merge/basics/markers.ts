import { linesOf } from "../../markdown/lines.js";
import type { Conflict, MergeOptions } from "./result.js";
import { type Clash, isClash, type Piece } from "./three-way.js";

/** Joins the pieces. A conflict is written between git's markers, or as the favored side has it. */
export function writePieces(
  pieces: Piece[],
  eol: string,
  options: MergeOptions,
): { text: string; conflicts: Conflict[] } {
  const conflicts: Conflict[] = [];
  const written: string[] = [];
  let line = 1;
  let dropped = false;
  for (const piece of pieces.flatMap((each) => (isClash(each) ? narrow(each, options) : each))) {
    if (piece === "") continue;
    if (isClash(piece)) {
      conflicts.push({ line, reason: piece.reason, base: piece.base, ours: piece.ours, theirs: piece.theirs });
    }
    const text = !isClash(piece) ? piece : options.favor ? piece[options.favor] : marked(piece, eol, options);
    // A block that the favored side does not have leaves one gap behind, not two.
    const secondGap = dropped && text.trim() === "" && written.at(-1)?.trim() === "";
    dropped = text === "";
    if (dropped || secondGap) continue;
    written.push(text);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
  }
  if (dropped && written.at(-1)?.trim() === "") written.pop();
  return { text: written.join(""), conflicts };
}

/** Takes the lines that both sides begin or end with out of a conflict, as git does in every style but `diff3`. */
function narrow(clash: Clash, { style }: MergeOptions): Piece[] {
  if (style === "diff3") return [clash];
  const [ours, theirs] = [linesOf(clash.ours), linesOf(clash.theirs)];
  const shorter = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shorter && ours[start] === theirs[start]) start++;
  while (start + end < shorter && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const middle = (lines: string[]) => lines.slice(start, lines.length - end).join("");
  const narrowed = { ...clash, ours: middle(ours), theirs: middle(theirs) };
  return [
    ours.slice(0, start).join(""),
    clash.ours === clash.theirs ? "" : narrowed,
    ours.slice(ours.length - end).join(""),
  ];
}

function marked({ base, ours, theirs }: Clash, eol: string, { markerSize = 7, style, labels }: MergeOptions): string {
  const marker = (sign: string, label?: string) => `${sign.repeat(markerSize)}${label ? ` ${label}` : ""}${eol}`;
  return [
    marker("<", labels?.ours ?? "ours") + ours,
    style === "diff3" || style === "zdiff3" ? marker("|", labels?.base ?? "base") + base : "",
    marker("=") + theirs,
    marker(">", labels?.theirs ?? "theirs"),
  ].join("");
}
