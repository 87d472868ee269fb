import { decayFactor } from "../model/entry/decay.js";
import { DECAYS, KIND_NAMES } from "../model/entry/entry.js";
import { isDurable } from "../model/entry/kinds.js";
import type { Catalog } from "./catalog.js";
import type { Memory } from "./memory.js";
import { matchPaths } from "./path-match.js";
import { matchWords } from "./word-match.js";

export interface SearchQuery {
  words?: string | undefined;
  /** Files or folders, relative to the top of the work tree. */
  paths?: readonly string[] | undefined;
  typos?: boolean;
}

/** How well each row of one catalog answers a question. It has columns, as an object for each row would cost more. */
export interface Ranking {
  catalog: Catalog;
  /** How well the row matches the question's words, and its paths: each from 0 to 1. */
  byWords: Float64Array;
  byPaths: Float64Array;
  /** Its relevance, times what decay leaves of it. 0 for a row that may not be shown, and above 0 for all others. */
  scores: Float64Array;
}

/** Lets age order the entries that match nothing, below all that match something. */
const BASE_RELEVANCE = 0.001;
const PASSING_KIND_WEIGHT = 0.8;
/** An id among the words asks for that very entry. */
const NAMED_RELEVANCE = 10;

export function rank(memory: Memory, { words = "", paths = [], typos }: SearchQuery, now: number): Ranking[] {
  const catalogs = memory.shelves.map(({ catalog }) => catalog);
  const ofWords = matchWords(catalogs, words, { typos });
  const ofPaths = matchPaths(catalogs, paths);
  const topScore = ofWords.best || 1;
  const ids = words.split(/\s+/).filter((word) => /\d|^[a-f]{10}$/.test(word));
  return memory.shelves.map(({ catalog, hidden }, index) => {
    const byWords = ofWords.scores[index] ?? new Float64Array();
    const byPaths = ofPaths[index] ?? new Float64Array();
    for (const row of ids.flatMap((id) => catalog.texts.ids.rowsEqualTo(id))) byWords[row] = NAMED_RELEVANCE * topScore;
    const ranking = { catalog, byWords, byPaths, scores: new Float64Array(catalog.shown) };
    fillScores(ranking, topScore, now);
    for (const row of hidden) ranking.scores[row] = 0;
    return ranking;
  });
}

/** Also scales `byWords` by the best match. */
function fillScores({ catalog, byWords, byPaths, scores }: Ranking, topScore: number, now: number): void {
  const { kinds, decays, times, similarities } = catalog.numbers;
  // In the bundle an import is read through a getter, which is too slow for a loop over every row.
  const [decayOf, decayNames] = [decayFactor, DECAYS];
  const kindWeights = KIND_NAMES.map((kind) => (isDurable(kind) ? 1 : PASSING_KIND_WEIGHT));
  for (let row = 0; row < scores.length; row++) {
    const similarity = similarities[row];
    const match = similarity ? similarity / 100 : (byWords[row] ?? 0) / topScore;
    const weight = decayOf(decayNames[decays[row] ?? 0] ?? "medium", times[row] ?? 0, now);
    byWords[row] = match;
    scores[row] = (match + (byPaths[row] ?? 0) + BASE_RELEVANCE) * weight * (kindWeights[kinds[row] ?? 0] ?? 1);
  }
}
