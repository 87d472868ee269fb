import { decayFactor } from "../model/entry/decay.js";
import { isDurable } from "../model/entry/kinds.js";
import type { Catalog } from "./catalog.js";
import { matchPaths } from "./path-match.js";
import type { Shortlist } from "./shortlist.js";
import { matchWords } from "./word-match.js";

export interface SearchQuery {
  words?: string | undefined;
  /** Files or folders, relative to the top of the work tree. */
  paths?: readonly string[] | undefined;
  /** Default: true. */
  typos?: boolean;
  /** Entries that miss the given words or paths are found too, after those that match. */
  includeMisses?: boolean;
  /** The time that entries' ages count up to, in milliseconds since 1970. */
  now: number;
}

/** A catalog, and its rows that other catalogs repeat or supersede. */
export interface CatalogView {
  catalog: Catalog;
  hidden: Set<number>;
}

/** Lets age order the entries that match nothing, below all that match something. */
const BASE_RELEVANCE = 0.001;
const NOT_DURABLE_WEIGHT = 0.8;
/** An id among the words asks for that very entry. */
const NAMED_RELEVANCE = 10;

/** Scores each entry, as its relevance times what decay leaves of it, and offers it to the lists that want it. */
export function rank(views: readonly CatalogView[], query: SearchQuery, lists: readonly Shortlist[]): void {
  const { words = "", paths, typos, includeMisses, now } = query;
  const catalogs = views.map(({ catalog }) => catalog);
  const ofWords = matchWords(catalogs, words, { typos });
  const ofPaths = matchPaths(catalogs, paths ?? []);
  const topScore = ofWords.best || 1;
  const ids = words.split(/\s+/).filter((word) => /\d|^[a-f]{10}$/.test(word));
  const [needsWords, needsPaths] = includeMisses ? [false, false] : [words !== "", paths !== undefined];
  // In the bundle an import is read through a getter, which is too slow for a loop over every row.
  const decayOf = decayFactor;

  function offerRows({ catalog, hidden }: CatalogView, byWords: Float64Array, byPaths: Float64Array): void {
    const { category, similarity, time } = catalog.numbers;
    const plans = catalog.categories.map((one) => ({
      decay: one.decay,
      weight: isDurable(one.kind) ? 1 : NOT_DURABLE_WEIGHT,
      wanting: lists.filter(({ filter }) => filter.accepts?.(one) ?? true),
    }));
    // Later rows are mostly newer, so starting with them soon raises each list's floor.
    for (let row = catalog.shown - 1; row >= 0; row--) {
      const match = (similarity[row] ?? 0) / 100 || (byWords[row] ?? 0) / topScore;
      if ((needsWords && !match) || (needsPaths && !byPaths[row]) || hidden.has(row)) continue;
      const { decay, weight, wanting } = plans[category[row] ?? 0] as (typeof plans)[number];
      const relevance = match + (byPaths[row] ?? 0);
      const score = (relevance + BASE_RELEVANCE) * decayOf(decay, time[row] ?? 0, now) * weight;
      for (let at = 0; at < wanting.length; at++) {
        const list = wanting[at] as Shortlist;
        const value = list.order === "score" ? score : list.order === "time" ? time[row] : relevance;
        if (!value || relevance < list.minRelevance) continue;
        list.total++;
        if (value >= list.floor) list.offer(catalog, row, value);
      }
    }
  }

  for (const [index, view] of views.entries()) {
    const byWords = ofWords.scores[index] ?? new Float64Array();
    for (const row of ids.flatMap((id) => view.catalog.texts.ids.rowsEqualTo(id)))
      byWords[row] = NAMED_RELEVANCE * topScore;
    offerRows(view, byWords, ofPaths[index] ?? new Float64Array());
  }
}
