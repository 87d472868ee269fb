import type { Catalog } from "./catalog/catalog.js";
import type { TermsByName } from "./catalog/mentions.js";
import { type CatalogTerms, IN_TITLE, PASSAGE_TERMS, PLACES } from "./catalog/term-index.js";
import { TextColumn } from "./catalog/text-column.js";

// BM25, for a row as a whole and for its best passage. A library's index would take longer to load than a warm read takes.

const SATURATION = 3;
const LENGTH_WEIGHT = 0.9;
const TITLE_WEIGHT = 0.2;
const PASSAGE_WEIGHT = 0.5;
/** A passage is short, so a word counts for little more the second time. */
const PASSAGE_SATURATION = 1;
const PREFIX_WEIGHT = 0.6;
const SPACE = 0x20;

/** The rows of one catalog that have a word. By row: how often, whether whole or only as a start, and whether in the title. */
export interface Occurrences {
  rows: Uint32Array;
  times: Uint32Array;
  isWhole: Uint8Array;
  isInTitle: Uint8Array;
  /** How often each passage of a long row has it. The key is `row * PLACES + place`. */
  timesInPassage: Map<number, number>;
}

/** Adds up one catalog's scores, word by word. */
export class WordScores {
  readonly #terms: CatalogTerms;
  /** The subjects of the commits that name a row count as part of its text. */
  readonly #subjects: { column: TextColumn; rows: number[] };
  readonly #ofRows: Float64Array;
  readonly #ofPassages = new Map<number, number>();
  #best = 0;

  constructor(catalog: Catalog, subjects: TermsByName) {
    this.#terms = catalog.terms();
    const cited = catalog.names.filter(([name]) => subjects.has(name));
    const column = TextColumn.of(cited.map(([name]) => subjects.get(name) ?? ""));
    this.#subjects = { column, rows: cited.map(([, row]) => row) };
    this.#ofRows = new Float64Array(this.#terms.lengths.length);
  }

  /** Terms stand between spaces, so a needle with no closing space finds the terms that begin with it too. */
  find(needle: string): Occurrences {
    const { indexes, lengths } = this.#terms;
    const size = lengths.length;
    const [times, isWhole, isInTitle] = [new Uint32Array(size), new Uint8Array(size), new Uint8Array(size)];
    const [rows, timesInPassage] = [new Uint32Array(size), new Map<number, number>()];
    let found = 0;
    const mayBePrefix = needle.startsWith(" ") && !needle.endsWith(" ");
    const isWholeBefore = (nextByte: number) => Number(!mayBePrefix || nextByte === SPACE);
    for (const { terms, rows: rowAt, places, ends, rowOf } of indexes) {
      terms.search(needle, (term, nextByte) => {
        const whole = isWholeBefore(nextByte);
        // This runs for thousands of rows before V8 has optimized it, so it calls nothing that it need not.
        for (let at = ends[term - 1] ?? 0, end = ends[term] ?? 0; at < end; at++) {
          const row = (rowOf ? rowOf[rowAt[at] as number] : rowAt[at]) as number;
          if (row < 0) continue;
          if (places[at] === IN_TITLE) {
            isInTitle[row] = 1;
            continue;
          }
          if ((times[row] as number)++ === 0) rows[found++] = row;
          (isWhole[row] as number) |= whole;
          if ((lengths[row] as number) <= PASSAGE_TERMS) continue;
          const passage = row * PLACES + (places[at] ?? 0);
          timesInPassage.set(passage, (timesInPassage.get(passage) ?? 0) + 1);
        }
      });
    }
    this.#subjects.column.search(needle, (at, nextByte) => {
      const row = this.#subjects.rows[at] ?? 0;
      if ((times[row] as number)++ === 0) rows[found++] = row;
      (isWhole[row] as number) |= isWholeBefore(nextByte);
    });
    return { rows: rows.subarray(0, found), times, isWhole, isInTitle, timesInPassage };
  }

  add({ rows, times, isWhole, isInTitle, timesInPassage }: Occurrences, weight: number, averageLength: number): void {
    const [{ lengths }, ofRows] = [this.#terms, this.#ofRows];
    const [least, perTerm] = [SATURATION * (1 - LENGTH_WEIGHT), (SATURATION * LENGTH_WEIGHT) / averageLength];
    const ofPrefix = weight * PREFIX_WEIGHT;
    let best = this.#best;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] ?? 0;
      const count = times[row] ?? 0;
      const length = lengths[row] ?? 0;
      let gain = count / (count + least + perTerm * length);
      if (isInTitle[row]) gain += TITLE_WEIGHT;
      // A short row is its own best passage.
      if (length <= PASSAGE_TERMS) gain += passageGain(count);
      const score = (ofRows[row] ?? 0) + (isWhole[row] ? weight : ofPrefix) * gain;
      ofRows[row] = score;
      if (score > best) best = score;
    }
    this.#best = best;
    for (const [passage, count] of timesInPassage) {
      const gain = (isWhole[Math.floor(passage / PLACES)] ? weight : ofPrefix) * passageGain(count);
      this.#ofPassages.set(passage, (this.#ofPassages.get(passage) ?? 0) + gain);
    }
  }

  /** For each row; 0 where it has none of the words. */
  totals(): { scores: Float64Array; best: number } {
    const scores = this.#ofRows.slice();
    let best = this.#best;
    for (const [passage, ofPassage] of this.#ofPassages) {
      const row = Math.floor(passage / PLACES);
      const score = Math.max(scores[row] ?? 0, (this.#ofRows[row] ?? 0) + ofPassage);
      scores[row] = score;
      if (score > best) best = score;
    }
    return { scores, best };
  }
}

function passageGain(count: number): number {
  return (PASSAGE_WEIGHT * count) / (count + PASSAGE_SATURATION);
}
