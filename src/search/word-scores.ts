import type { Catalog } from "./catalog.js";
import type { TermsByName } from "./mentions.js";
import { IN_TITLE, passageStarts, type TermIndex } from "./term-index.js";
import { TextColumn } from "./text-column.js";

// BM25, for a row as a whole and for its best passage. A library's index would take longer to load than a warm read takes.

const SATURATION = 3;
const LENGTH_WEIGHT = 0.9;
const TITLE_WEIGHT = 0.2;
const PASSAGE_WEIGHT = 0.5;
/** A passage is short, so a word counts for little more the second time. */
const PASSAGE_SATURATION = 1;
const PREFIX_WEIGHT = 0.6;
const SPACE = 0x20;

/** The rows of one catalog that have a word, and the passages. */
export interface Occurrences {
  rows: number[];
  /** Each passage, followed by its row. */
  passages: number[];
}

/** Adds up one catalog's scores, word by word: `find` a word, and then `add` it. */
export class WordScores {
  readonly #index: TermIndex;
  readonly #starts: Uint32Array;
  /** The subjects of the commits that name a row count as part of its text. */
  readonly #subjects: { column: TextColumn; rows: number[] };
  readonly #ofRows: Float64Array;
  readonly #ofPassages: Float64Array;
  readonly #bestPassage: Float64Array;
  // Of the word at hand: how often each row and passage has it, and whether a row has it whole, and in its title.
  readonly #times: Uint32Array;
  readonly #timesInPassage: Uint32Array;
  readonly #isWhole: Uint8Array;
  readonly #isInTitle: Uint8Array;

  constructor(catalog: Catalog, subjects: TermsByName) {
    this.#index = catalog.index();
    this.#starts = passageStarts(this.#index);
    const cited = catalog.names.filter(([name]) => subjects.has(name));
    const column = TextColumn.of(cited.map(([name]) => subjects.get(name) ?? ""));
    this.#subjects = { column, rows: cited.map(([, row]) => row) };
    const [rows, passages] = [this.#index.lengths.length, this.#starts.at(-1) ?? 0];
    this.#ofRows = new Float64Array(rows);
    this.#ofPassages = new Float64Array(passages);
    this.#bestPassage = new Float64Array(rows);
    this.#times = new Uint32Array(rows);
    this.#timesInPassage = new Uint32Array(passages);
    this.#isWhole = new Uint8Array(rows);
    this.#isInTitle = new Uint8Array(rows);
  }

  /** Terms stand between spaces, so a needle with no closing space finds the terms that begin with it too. */
  find(needle: string): Occurrences {
    const { terms, rows, places, ends } = this.#index;
    const [starts, titlePlace] = [this.#starts, IN_TITLE];
    const [times, timesInPassage] = [this.#times.fill(0), this.#timesInPassage.fill(0)];
    const [isWhole, isInTitle] = [this.#isWhole.fill(0), this.#isInTitle.fill(0)];
    const found: Occurrences = { rows: [], passages: [] };
    const mayBePrefix = needle.startsWith(" ") && !needle.endsWith(" ");
    function count(row: number, nextByte: number): void {
      if (times[row] === 0) found.rows.push(row);
      times[row] = (times[row] ?? 0) + 1;
      if (!mayBePrefix || nextByte === SPACE) isWhole[row] = 1;
    }
    terms.search(needle, (term, nextByte) => {
      for (let at = ends[term - 1] ?? 0, end = ends[term] ?? 0; at < end; at++) {
        const row = rows[at] ?? 0;
        if (places[at] === titlePlace) {
          isInTitle[row] = 1;
          continue;
        }
        count(row, nextByte);
        const passage = (starts[row] ?? 0) + (places[at] ?? 0);
        if (timesInPassage[passage] === 0) found.passages.push(passage, row);
        timesInPassage[passage] = (timesInPassage[passage] ?? 0) + 1;
      }
    });
    this.#subjects.column.search(needle, (at, nextByte) => count(this.#subjects.rows[at] ?? 0, nextByte));
    return found;
  }

  add({ rows, passages }: Occurrences, weight: number, averageLength: number): void {
    const { lengths } = this.#index;
    const [ofRows, ofPassages, bestPassage] = [this.#ofRows, this.#ofPassages, this.#bestPassage];
    const [times, timesInPassage, isWhole, isInTitle] = [
      this.#times,
      this.#timesInPassage,
      this.#isWhole,
      this.#isInTitle,
    ];
    const [least, perTerm] = [SATURATION * (1 - LENGTH_WEIGHT), (SATURATION * LENGTH_WEIGHT) / averageLength];
    const ofPrefix = weight * PREFIX_WEIGHT;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] ?? 0;
      const count = times[row] ?? 0;
      const gain = count / (count + least + perTerm * (lengths[row] ?? 0)) + (isInTitle[row] ? TITLE_WEIGHT : 0);
      ofRows[row] = (ofRows[row] ?? 0) + (isWhole[row] ? weight : ofPrefix) * gain;
    }
    for (let at = 0; at < passages.length; at += 2) {
      const passage = passages[at] ?? 0;
      const row = passages[at + 1] ?? 0;
      const count = timesInPassage[passage] ?? 0;
      const score =
        (ofPassages[passage] ?? 0) + ((isWhole[row] ? weight : ofPrefix) * count) / (count + PASSAGE_SATURATION);
      ofPassages[passage] = score;
      if (score > (bestPassage[row] ?? 0)) bestPassage[row] = score;
    }
  }

  /** For each row; 0 where it has none of the words. */
  totals(): { scores: Float64Array; best: number } {
    const [ofRows, bestPassage] = [this.#ofRows, this.#bestPassage];
    const scores = new Float64Array(ofRows.length);
    let best = 0;
    for (let row = 0; row < scores.length; row++) {
      const score = (ofRows[row] ?? 0) + PASSAGE_WEIGHT * (bestPassage[row] ?? 0);
      scores[row] = score;
      if (score > best) best = score;
    }
    return { scores, best };
  }
}
