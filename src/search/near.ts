import { CLOSE_LIKENESS } from "../text/likeness.js";
import type { Catalog } from "./catalog/catalog.js";

const MOST_ROWS = 8;
const MOST_STEMS = 64;

/**
 * The few shown rows that share most of these stems, and the few that share most among those that cite one of the
 * files. It scores no other row, so it costs a fraction of a search.
 */
export function rowsNear(catalog: Catalog, stems: ReadonlySet<string>, files: readonly string[]): number[] {
  const { indexes, lengths } = catalog.terms();
  const asked = [...stems].slice(0, MOST_STEMS);
  // Even a text that has no other words needs this many to be close.
  const least = Math.ceil((asked.length * CLOSE_LIKENESS) / (2 - CLOSE_LIKENESS));
  const tally: Tally = { shared: new Uint8Array(lengths.length), alike: [], least };
  for (const { terms, rows, ends, rowOf } of indexes) {
    for (const stem of asked)
      terms.search(` ${stem} `, (term) => countStem(tally, rows.subarray(ends[term - 1] ?? 0, ends[term]), rowOf));
  }
  const citing = new Set<number>();
  for (const file of files) catalog.texts.paths.search(` ${file} `, (row) => citing.add(row));

  // Thousands may be alike, and a typed array sorts without a call for each pair. One number holds a share and a row.
  const size = lengths.length;
  const rankOf = (row: number) =>
    row < catalog.shown
      ? (((1000 * (tally.shared[row] ?? 0)) / (asked.length + (lengths[row] ?? 0) + 1)) | 0) * size + row
      : -1;
  const best = (among: readonly number[]) =>
    [...new Float64Array(among).map(rankOf).sort().slice(-MOST_ROWS)]
      .flatMap((rank) => (rank < 0 ? [] : rank % size))
      .reverse();
  return [...new Set([...best(tally.alike), ...best([...citing])])];
}

interface Tally {
  /** For each row, how many of the stems it has. */
  shared: Uint8Array;
  /** The rows that have `least` of them. */
  alike: number[];
  least: number;
}

/** V8 optimizes the function that has this loop, and Node cannot end before that is done. So the function is small. */
function countStem({ shared, alike, least }: Tally, rows: Uint32Array, rowOf: Int32Array | undefined): void {
  for (let at = 0, last = -1; at < rows.length; at++) {
    const row = (rowOf ? rowOf[rows[at] as number] : rows[at]) as number;
    if (row === last || row < 0) continue;
    last = row;
    if (++(shared[row] as number) === least) alike.push(row);
  }
}
