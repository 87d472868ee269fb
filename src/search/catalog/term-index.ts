import { TextColumn } from "./text-column.js";

/** A long text is also searched in passages of about a paragraph or two. */
export const PASSAGE_TERMS = 150;
/** How many places a row has: its passages, and last its title. */
export const PLACES = 256;
export const IN_TITLE = PLACES - 1;

/** For each term, the rows that have it. */
export interface TermIndex {
  /** Each term once, with a space before and after it. */
  terms: TextColumn;
  /** The rows of each term in turn. A row stands once for each time that it has the term. */
  rows: Uint32Array;
  /** For each of those times: `IN_TITLE`, or which of the row's passages has it. */
  places: Uint8Array;
  /** Where each term's rows end. */
  ends: Uint32Array;
  /** How many terms each row has, its title aside. */
  lengths: Uint32Array;
}

/** The terms of a catalog, which may be in several indexes. */
export interface CatalogTerms {
  /** `rowOf` gives the catalog's row for each of the index's own, or -1 if the catalog is without it. */
  indexes: (TermIndex & { rowOf?: Int32Array })[];
  /** How many terms each row has, its title aside. */
  lengths: Uint32Array;
  /** How many all rows have together. */
  total: number;
}

export function termsIn(index: TermIndex): CatalogTerms {
  return { indexes: [index], lengths: index.lengths, total: index.rows.length };
}

/** Each row's title and text are terms between spaces, as `searchTerms` gives them. */
export function indexTerms(texts: readonly { title: string; text: string }[]): TermIndex {
  // One number holds both a row and a place in it.
  const byTerm = new Map<string, number[]>();
  let total = 0;
  function add(term: string, row: number, place: number): void {
    const found = byTerm.get(term);
    if (found) found.push(row * PLACES + place);
    else byTerm.set(term, [row * PLACES + place]);
    total++;
  }
  const lengths = Uint32Array.from(texts, ({ title, text }, row) => {
    for (const term of title.match(/[^ ]+/g) ?? []) add(term, row, IN_TITLE);
    const terms = text.match(/[^ ]+/g) ?? [];
    for (let at = 0; at < terms.length; at++) add(terms[at] as string, row, passageAt(at));
    return terms.length;
  });
  const [rows, places] = [new Uint32Array(total), new Uint8Array(total)];
  let end = 0;
  const ends = Uint32Array.from(byTerm.values(), (ofTerm) => {
    for (const rowAndPlace of ofTerm) {
      rows[end] = Math.floor(rowAndPlace / PLACES);
      places[end++] = rowAndPlace % PLACES;
    }
    return end;
  });
  return { terms: TextColumn.of([...byTerm.keys()].map((term) => ` ${term} `)), rows, places, ends, lengths };
}

function passageAt(position: number): number {
  return Math.min(IN_TITLE - 1, Math.floor(position / PASSAGE_TERMS));
}
