import { TextColumn } from "./text-column.js";

/** A long text is also searched in passages of about a paragraph or two. */
const PASSAGE_TERMS = 150;
const LAST_PASSAGE = 254;
export const IN_TITLE = 255;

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

/** Each row's title and text are terms between spaces, as `searchTerms` gives them. */
export function indexTerms(texts: readonly { title: string; text: string }[]): TermIndex {
  // One number holds both a row and a place in it.
  const byTerm = new Map<string, number[]>();
  let total = 0;
  function add(term: string, row: number, place: number): void {
    const found = byTerm.get(term);
    if (found) found.push(row * 256 + place);
    else byTerm.set(term, [row * 256 + place]);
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
      rows[end] = Math.floor(rowAndPlace / 256);
      places[end++] = rowAndPlace % 256;
    }
    return end;
  });
  return { terms: TextColumn.of([...byTerm.keys()].map((term) => ` ${term} `)), rows, places, ends, lengths };
}

function passageAt(position: number): number {
  return Math.min(LAST_PASSAGE, Math.floor(position / PASSAGE_TERMS));
}

/** With the passages of all rows numbered in turn: where each row's begin, and last of all how many there are. */
export function passageStarts({ lengths }: TermIndex): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  for (let row = 0; row < lengths.length; row++)
    starts[row + 1] = (starts[row] ?? 0) + passageAt(lengths[row] ?? 0) + 1;
  return starts;
}
