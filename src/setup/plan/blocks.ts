import { editLines, type LineRange, splitLines } from "../../markdown/lines.js";

/** The two lines that enclose our part of someone else's file. */
export interface Fences {
  open: string;
  close: string;
}

export const HASH_FENCES: Fences = { open: "# >>> memnyx", close: "# <<< memnyx" };

/** An opening line that has lost its closing one begins no block, since its owner's lines may follow it. */
function findBlock(lines: readonly string[], { open, close }: Fences): LineRange | undefined {
  const first = lines.findIndex((line) => line.trim() === open);
  const last = lines.findIndex((line, index) => index > first && line.trim() === close);
  const start = lines.findLastIndex((line, index) => index < last && line.trim() === open);
  return start >= 0 ? { start, end: last + 1 } : undefined;
}

export function hasBlock(text: string | undefined, fences = HASH_FENCES): boolean {
  return findBlock(splitLines(text ?? "").lines, fences) !== undefined;
}

/** Replaces our block, or adds it before line `at`: by default, at the end. */
export function withBlock(text: string, body: readonly string[], fences = HASH_FENCES, at?: number): string {
  const source = splitLines(text);
  const start = at ?? source.lines.length;
  const range = findBlock(source.lines, fences) ?? { start, end: start };
  return editLines(source, [{ ...range, lines: [fences.open, ...body, fences.close] }]);
}

export function withoutBlock(text: string, fences = HASH_FENCES): string {
  const source = splitLines(text);
  const range = findBlock(source.lines, fences);
  return range ? editLines(source, [{ ...range, lines: [] }]) : text;
}

/** Adds lines at the end of a file, after a blank line. That line is always ours, so removal takes it too. */
export function withParagraph(text: string, lines: readonly string[]): string {
  const source = splitLines(text);
  const end = source.lines.length;
  return editLines(source, [{ start: end, end, lines: end > 0 ? ["", ...lines] : lines }]);
}
