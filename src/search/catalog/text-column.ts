import { firstIndexWhere } from "../../text/bisect.js";
import { addTo } from "../../text/groups.js";
import { escapeRegExp } from "../../text/regexp.js";

/** After so many lookups by scanning, a map is the cheaper way to answer the rest. */
const SCANS_BEFORE_MAP = 400;

/** A regular expression has a size limit. */
const MOST_TEXTS_IN_PATTERN = 500;

/** One text for each row. */
export interface Column {
  readonly size: number;
  at(row: number): string;
  /** Calls back for each place where `text` stands, with the byte that follows it. */
  search(text: string, found: (row: number, nextByte: number) => void): void;
  /** Like `search` for many texts, in one pass. Of two that begin at one place, it finds the one that is listed first. */
  searchAny(texts: readonly string[], found: (row: number, text: string) => void): void;
  /** In order. */
  rowsEqualTo(text: string): number[];
  /** Each row's text, in order. It is quicker than `at` for all of them. */
  all(): string[];
  /** Every row's text, each followed by a NUL. It may have texts that no row has any more. */
  joined(): string;
}

/** Some texts of the column's rows, among which are all of `texts` that it has. */
export function presentIn(column: Column, texts: readonly string[]): Set<string> {
  if (texts.length > SCANS_BEFORE_MAP) return new Set(column.all());
  const found = new Set<string>();
  column.searchAny(
    texts.map((text) => `${text}\0`),
    (row) => found.add(column.at(row)),
  );
  return found;
}

/** A column that is kept as a single run of bytes. It is searched as a whole, and decoded only row by row. */
export class TextColumn implements Column {
  readonly bytes: Buffer;
  /** Where each row ends. */
  readonly ends: Uint32Array;
  #searchable: string | undefined;
  #rowsByText: Map<string, number[]> | undefined;
  #scans = 0;

  constructor(bytes: Buffer, ends: Uint32Array) {
    this.bytes = bytes;
    this.ends = ends;
  }

  static of(texts: readonly string[]): TextColumn {
    let end = 0;
    const ends = Uint32Array.from(texts, (text) => {
      end += Buffer.byteLength(text) + 1;
      return end;
    });
    // The NUL keeps a match from spanning two rows.
    return new TextColumn(Buffer.from(texts.map((text) => `${text}\0`).join("")), ends);
  }

  get size(): number {
    return this.ends.length;
  }

  joined(): string {
    return this.bytes.toString();
  }

  all(): string[] {
    const texts = this.joined().split("\0");
    // A text may have a NUL of its own.
    return texts.length === this.size + 1 ? texts.slice(0, -1) : Array.from(this.ends, (_, row) => this.at(row));
  }

  at(row: number): string {
    return this.bytes.toString("utf8", this.#startOf(row), (this.ends[row] ?? 1) - 1);
  }

  search(text: string, found: (row: number, nextByte: number) => void): void {
    // One character for each byte, so that a position in the string is an offset in the column.
    this.#searchable ??= this.bytes.toString("latin1");
    const haystack = this.#searchable;
    // indexOf stops at every occurrence of a short needle's first character, and a space is the commonest of all.
    const afterSpace = text.length > 1 && text.startsWith(" ");
    const needle = Buffer.from(afterSpace ? text.slice(1) : text).toString("latin1");

    let row = 0;
    for (let at = needle ? haystack.indexOf(needle) : -1; at >= 0; at = haystack.indexOf(needle, at + 1)) {
      if (afterSpace && haystack[at - 1] !== " ") continue;
      if (at >= (this.ends[row] ?? 0)) row = this.#rowAt(at);
      found(row, haystack.charCodeAt(at + needle.length));
    }
  }

  searchAny(texts: readonly string[], found: (row: number, text: string) => void): void {
    if (texts.length === 0 || this.ends.length === 0) return;
    if (texts.length > MOST_TEXTS_IN_PATTERN) {
      this.searchAny(texts.slice(0, texts.length >> 1), found);
      this.searchAny(texts.slice(texts.length >> 1), found);
      return;
    }
    this.#searchable ??= this.bytes.toString("latin1");
    const byBytes = new Map(texts.map((text) => [Buffer.from(text).toString("latin1"), text]));
    const pattern = new RegExp([...byBytes.keys()].map(escapeRegExp).join("|"), "g");
    for (let match = pattern.exec(this.#searchable); match; match = pattern.exec(this.#searchable)) {
      found(this.#rowAt(match.index), byBytes.get(match[0]) ?? "");
      pattern.lastIndex = match.index + 1;
    }
  }

  rowsEqualTo(text: string): number[] {
    if (++this.#scans > SCANS_BEFORE_MAP) return this.#byText().get(text) ?? [];
    const rows: number[] = [];
    this.search(text, (row) => {
      if (this.#startOf(row + 1) - this.#startOf(row) === Buffer.byteLength(text) + 1) rows.push(row);
    });
    return rows;
  }

  #startOf(row: number): number {
    return row === 0 ? 0 : (this.ends[row - 1] ?? 0);
  }

  #rowAt(offset: number): number {
    const { ends } = this;
    return firstIndexWhere(ends.length - 1, (row) => (ends[row] ?? 0) > offset);
  }

  #byText(): Map<string, number[]> {
    if (this.#rowsByText) return this.#rowsByText;
    this.#rowsByText = new Map();
    for (const [row, text] of this.all().entries()) addTo(this.#rowsByText, text, row);
    return this.#rowsByText;
  }
}
