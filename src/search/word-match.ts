import SearchableMap from "minisearch/SearchableMap";
import { isUnspaced, keywordsOf, stemOf } from "../text/words.js";
import type { Catalog } from "./catalog.js";
import { rowsOf, type TermIndex } from "./term-index.js";

// BM25 over the catalogs' indexes. A library's index would take longer to load than a warm read takes in all.

const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const PREFIX_WEIGHT = 0.6;
const TYPO_WEIGHT = 0.5;
const MOST_WORDS = 32;
const SPACE = 0x20;

/** The rows of one catalog that have a word. By row: how often, and whether as the word itself or only as its start. */
interface Occurrences {
  rows: number[];
  times: Uint32Array;
  isWhole: Uint8Array;
  lengths: Uint32Array;
}

export interface WordMatches {
  /** For each catalog and row; 0 where it has none of the words. */
  scores: Float64Array[];
  best: number;
}

export function matchWords(catalogs: readonly Catalog[], query: string, { typos = true } = {}): WordMatches {
  const scores = catalogs.map(({ numbers }) => new Float64Array(numbers.category.length));
  const words = keywordsOf(query).slice(0, MOST_WORDS);
  if (words.length === 0) return { scores, best: 0 };
  const indexes = catalogs.map((catalog) => catalog.index());
  const total = sum(scores.map(({ length }) => length));
  const averageLength = sum(indexes.map(({ rows }) => rows.length)) / total;
  let best = 0;

  /** Whether any row has it. */
  function add(needle: string, weight: number): boolean {
    const hits = indexes.map((index) => findIn(index, needle));
    const having = sum(hits.map(({ rows }) => rows.length));
    const rarity = Math.log(1 + (total - having + 0.5) / (having + 0.5));
    for (const [at, found] of hits.entries())
      best = Math.max(best, addScores(scores[at] ?? new Float64Array(), found, weight * rarity, averageLength));
    return having > 0;
  }

  for (const word of words) {
    if (!add(needleFor(word), 1) && typos) for (const stem of stemsNear(catalogs, word)) add(` ${stem} `, TYPO_WEIGHT);
  }
  return { scores, best };
}

/** Returns the highest score that it has changed. */
function addScores(scores: Float64Array, hits: Occurrences, weight: number, averageLength: number): number {
  const { rows, times, isWhole, lengths } = hits;
  const [least, perTerm] = [SATURATION * (1 - LENGTH_WEIGHT), (SATURATION * LENGTH_WEIGHT) / averageLength];
  const ofPrefix = weight * PREFIX_WEIGHT;
  let best = 0;
  for (let hit = 0; hit < rows.length; hit++) {
    const row = rows[hit] ?? 0;
    const count = times[row] ?? 0;
    const gain = ((isWhole[row] ? weight : ofPrefix) * count) / (count + least + perTerm * (lengths[row] ?? 0));
    const score = (scores[row] ?? 0) + gain;
    scores[row] = score;
    if (score > best) best = score;
  }
  return best;
}

function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** Terms stand between spaces, so a needle with no closing space finds the terms that begin with it too. */
function needleFor(word: string): string {
  // One character of text without spaces may stand first or second in a pair.
  if (isUnspaced(word)) return word;
  const stem = stemOf(word);
  return stem.length < 3 || /^\d+$/.test(stem) ? ` ${stem} ` : ` ${stem}`;
}

function findIn(index: TermIndex, needle: string): Occurrences {
  const { terms, lengths } = index;
  const [times, isWhole] = [new Uint32Array(lengths.length), new Uint8Array(lengths.length)];
  const rows: number[] = [];
  const mayBePrefix = needle.startsWith(" ") && !needle.endsWith(" ");
  terms.search(needle, (term, nextByte) => {
    const [having, whole] = [rowsOf(index, term), !mayBePrefix || nextByte === SPACE];
    for (let at = 0; at < having.length; at++) {
      const row = having[at] ?? 0;
      const before = times[row] ?? 0;
      if (before === 0) rows.push(row);
      times[row] = before + 1;
      if (whole) isWhole[row] = 1;
    }
  });
  return { rows, times, isWhole, lengths };
}

/**
 * For a word that no entry has: the stems of the words that begin with it, else of those that it is a slip or two
 * away from. It compares words as written, since a slip in an ending changes a stem beyond recognition.
 */
function stemsNear(catalogs: readonly Catalog[], word: string): Set<string> {
  if (!/^\p{L}{4,30}$/u.test(word) || isUnspaced(word)) return new Set();
  const [first, second] = word;
  // Two slips rarely spoil both of a word's first letters.
  const pattern = new RegExp(`(?<![^ ])[^ ]?[${first}${second}][^ ]*`, "g");
  const vocabulary = new SearchableMap<true>();
  for (const catalog of catalogs)
    for (const one of catalog.vocabulary().match(pattern) ?? []) vocabulary.set(one, true);
  const slips = word.length < 7 ? 1 : 2;
  const completions = [...vocabulary.atPrefix(word).keys()];
  if (completions.length > 0) return new Set(completions.map(stemOf));
  // Two neighbours that changed places are one slip of the fingers, and two edits.
  const swapped = [...word].slice(1).map((next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2));
  const corrections = [vocabulary.fuzzyGet(word, slips), ...swapped.map((one) => vocabulary.fuzzyGet(one, slips - 1))];
  return new Set(corrections.flatMap((found) => [...found.keys()]).map(stemOf));
}
