import { TextColumn } from "./text-column.js";

/** For each term, the rows that have it. */
export interface TermIndex {
  /** Each term once, with a space before and after it. */
  terms: TextColumn;
  /** The rows of each term in turn. A row stands once for each time that it has the term. */
  rows: Uint32Array;
  /** Where each term's rows end. */
  ends: Uint32Array;
  /** How many terms each row has. */
  lengths: Uint32Array;
}

/** `texts` has each row's terms between spaces, as `searchTerms` gives them. */
export function indexTerms(texts: readonly string[]): TermIndex {
  const rowsByTerm = new Map<string, number[]>();
  const lengths = Uint32Array.from(texts, (text, row) => {
    const terms = text.match(/[^ ]+/g) ?? [];
    for (const term of terms) {
      const rows = rowsByTerm.get(term);
      if (rows) rows.push(row);
      else rowsByTerm.set(term, [row]);
    }
    return terms.length;
  });
  const rows = new Uint32Array(lengths.reduce((total, length) => total + length, 0));
  let end = 0;
  const ends = Uint32Array.from(rowsByTerm.values(), (ofTerm) => {
    rows.set(ofTerm, end);
    end += ofTerm.length;
    return end;
  });
  return { terms: TextColumn.of([...rowsByTerm.keys()].map((term) => ` ${term} `)), rows, ends, lengths };
}

export function rowsOf({ rows, ends }: TermIndex, term: number): Uint32Array {
  return rows.subarray(ends[term - 1] ?? 0, ends[term]);
}
