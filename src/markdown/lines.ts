/** Zero-based line numbers; `end` is the first line after the range. */
export interface LineRange {
  start: number;
  end: number;
}

/** A text cut into lines that keep their endings, so that joining them gives back every byte. */
export interface Lines {
  bom: "" | "\uFEFF";
  lines: readonly string[];
  /** The ending that new lines get: the one that most lines have. */
  eol: "\n" | "\r\n" | "\r";
}

const LONE_CR = /\r(?!\r?\n)/g;

export interface LineEdit extends LineRange {
  /** The lines that replace the range, without endings. */
  lines: readonly string[];
}

/** As in Markdown, a line ends in LF, CRLF or a lone CR. CRLF that was converted twice is still one ending. */
export function splitLines(text: string): Lines {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = text.slice(bom.length).match(/[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+/g) ?? [];
  return { bom, lines, eol: usualEnding(text) ?? "\n" };
}

/** Lines as git counts them, with their endings: a lone CR ends none. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The ending that most lines have. Undefined if no line has one. */
export function usualEnding(text: string): Lines["eol"] | undefined {
  if (!text.includes("\r")) return text.includes("\n") ? "\n" : undefined;
  const [lf = 0, crlf = 0, cr = 0] = [/(?<!\r)\n/g, /\r\n/g, LONE_CR].map((ending) => text.match(ending)?.length ?? 0);
  return cr > lf + crlf ? "\r" : crlf > lf ? "\r\n" : "\n";
}

export function joinLines({ bom, lines }: Lines): string {
  return bom + lines.join("");
}

export function withoutEnding(line: string): string {
  const cr = line.indexOf("\r", line.length - "\r\r\n".length);
  return cr >= 0 ? line.slice(0, cr) : line.endsWith("\n") ? line.slice(0, -1) : line;
}

export function isBlank(line: string | undefined): boolean {
  return line !== undefined && line.trim() === "";
}

/** The lines of a range, without their endings. */
export function linesIn({ lines }: Lines, { start, end }: LineRange): string[] {
  return lines.slice(start, end).map(withoutEnding);
}

/** Applies edits that do not overlap. Every other byte stays, a missing final newline included. */
export function editLines(source: Lines, edits: readonly LineEdit[]): string {
  const last = source.lines.at(-1);
  const unterminated = last !== undefined && withoutEnding(last) === last;
  const lines = unterminated ? [...source.lines.slice(0, -1), last + source.eol] : source.lines;
  let text = "";
  let next = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    text += lines.slice(next, edit.start).join("") + edit.lines.map((line) => line + source.eol).join("");
    next = edit.end;
  }
  text += lines.slice(next).join("");
  return source.bom + (unterminated && text.endsWith(source.eol) ? text.slice(0, -source.eol.length) : text);
}

export function withoutLines(source: Lines, ranges: readonly LineRange[]): string {
  const edits = ranges.map(({ start, end }) => ({ start, end, lines: [] }));
  return editLines(source, edits);
}

export function containsLine(range: LineRange | undefined, line: number): boolean {
  return range !== undefined && line >= range.start && line < range.end;
}

/** Equal but for line endings and a BOM, which a checkout or an editor may change. */
export function sameText(a: string | undefined, b: string | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && plainText(a) === plainText(b));
}

export function plainText(text: string): string {
  const bare = text.replace(/^\uFEFF/, "");
  return bare.includes("\r") ? bare.replaceAll(/\r{1,2}\n|\r/g, "\n") : bare;
}
