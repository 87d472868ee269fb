import SearchableMap from "minisearch/SearchableMap";
import { isUnspaced, keywordsOf, stemOf } from "../text/words.js";
import type { Catalog } from "./catalog/catalog.js";
import type { TermsByName } from "./catalog/mentions.js";
import { type Occurrences, WordScores } from "./word-scores.js";

const TYPO_WEIGHT = 0.5;
const MOST_WORDS = 64;

export interface WordQuery {
  words?: string | undefined;
  /** Default: true. */
  typos?: boolean;
  /** For each record's name, the subjects of the commits that name it. */
  subjects?: TermsByName | undefined;
}

export interface WordMatches {
  /** For each catalog and row; 0 where it has none of the words. */
  scores: Float64Array[];
  best: number;
}

export function matchWords(catalogs: readonly Catalog[], query: WordQuery): WordMatches {
  const { typos = true, subjects = new Map() } = query;
  const words = keywordsOf(query.words ?? "").slice(0, MOST_WORDS);
  const sizes = catalogs.map(({ numbers }) => numbers.category.length);
  if (words.length === 0) return { scores: sizes.map((size) => new Float64Array(size)), best: 0 };
  const tallies = catalogs.map((catalog) => new WordScores(catalog, subjects));
  const total = sum(sizes);
  const averageLength = sum(catalogs.map((catalog) => catalog.terms().total)) / total;

  /** Whether any row has it. */
  function add(needle: string, weight: number): boolean {
    const hits = tallies.map((tally) => tally.find(needle));
    const having = sum(hits.map(({ rows }) => rows.length));
    const rarity = Math.log(1 + (total - having + 0.5) / (having + 0.5));
    for (const [at, tally] of tallies.entries()) tally.add(hits[at] as Occurrences, weight * rarity, averageLength);
    return having > 0;
  }

  for (const word of words) {
    if (!add(needleFor(word), 1) && typos) for (const stem of stemsNear(catalogs, word)) add(` ${stem} `, TYPO_WEIGHT);
  }
  const totals = tallies.map((tally) => tally.totals());
  return { scores: totals.map(({ scores }) => scores), best: Math.max(0, ...totals.map(({ best }) => best)) };
}

function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** A needle with no closing space stands for every term that begins with it. */
function needleFor(word: string): string {
  // One character of text without spaces may stand first or second in a pair.
  if (isUnspaced(word)) return word;
  const stem = stemOf(word);
  return stem.length < 3 || /^\d+$/.test(stem) ? ` ${stem} ` : ` ${stem}`;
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
