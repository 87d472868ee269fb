import { decayFactor } from "../model/entry/decay.js";
import { isDurable } from "../model/entry/kinds.js";
import { type Catalog, rowsWithId } from "./catalog/catalog.js";
import { rowsNamedIn } from "./catalog/mentions.js";
import { type FileMatches, matchFiles, type SearchedFiles } from "./file-match.js";
import type { Shortlist } from "./shortlist.js";
import { matchWords, type WordQuery } from "./word-match.js";

export interface SearchQuery extends WordQuery {
  /** Entries that concern these files rank higher. */
  files?: SearchedFiles | undefined;
  /** Entries that concern none of the files are not found. */
  onlyAboutFiles?: boolean;

  /** Entries that miss the words are found too, after those that match. */
  includeMisses?: boolean;
  /** The time that entries' ages count up to, in milliseconds since 1970. */
  now: number;
}

/** A catalog, and its rows that other catalogs repeat or supersede. */
export interface CatalogView {
  catalog: Catalog;
  hidden: Set<number>;
}

// An entry's relevance is a sum, in which the best match for the words counts 1.
const NAMED_IN_FILES = 0.5;
const CITES_FILES = 0.2;
/** An id or a record's name among the words asks for that very entry. */
const NAMED_IN_WORDS = 10;
/** Lets age order the entries that match nothing, below all that match something. */
const BASE_RELEVANCE = 0.001;

const NOT_DURABLE_WEIGHT = 0.8;
const RETIRED_WEIGHT = 0.5;

/** Scores each entry, as its relevance times what decay leaves of it, and offers it to the lists that want it. */
export function rank(views: readonly CatalogView[], query: SearchQuery, lists: readonly Shortlist[]): void {
  const { words = "", files = { paths: [], texts: [] }, onlyAboutFiles, includeMisses, now } = query;
  const catalogs = views.map(({ catalog }) => catalog);
  const ofWords = matchWords(catalogs, query);
  const topScore = ofWords.best || 1;
  const needsWords = words !== "" && !includeMisses;

  function offerRows({ catalog, hidden }: CatalogView, byWords: Float64Array, { cites, named }: FileMatches): void {
    const { category, similarity, time } = catalog.numbers;
    const plans = catalog.categories.map((one) => ({
      decay: one.ages ? one.decay : "permanent",
      weight: (isDurable(one.kind) ? 1 : NOT_DURABLE_WEIGHT) * (one.isRetired ? RETIRED_WEIGHT : 1),
      wanting: lists.filter(({ filter }) => filter.accepts?.(one) ?? true),
    }));
    const hasHidden = hidden.size > 0;
    // Later rows are mostly newer, so starting with them soon raises each list's floor.
    for (let row = catalog.searched - 1; row >= 0; row--) {
      const wordMatch = (similarity[row] ?? 0) / 100 || (byWords[row] ?? 0) / topScore;
      const citing = cites[row] ?? 0;
      const naming = named[row] ?? 0;
      if ((needsWords && !wordMatch) || (onlyAboutFiles && !citing && !naming) || (hasHidden && hidden.has(row)))
        continue;
      const { decay, weight, wanting } = plans[category[row] ?? 0] as (typeof plans)[number];
      const relevance = wordMatch + NAMED_IN_FILES * naming + CITES_FILES * citing;
      // biome-ignore-start lint/complexity/useMathMinMax: this runs for every entry before V8 has optimized it, when each call costs.
      const fileMatch = naming > citing ? naming : citing;
      const match = wordMatch > fileMatch ? wordMatch : fileMatch;
      // biome-ignore-end lint/complexity/useMathMinMax: the rest has no such choice.
      if (match === 0 && row >= catalog.shown) continue;
      const undecayed = (relevance + BASE_RELEVANCE) * weight;
      for (let at = 0; at < wanting.length; at++) {
        const list = wanting[at] as Shortlist;
        if (match < list.minMatch || fileMatch < list.minFileMatch) continue;
        const most = list.order === "score" ? undecayed : list.order === "time" ? time[row] : relevance;
        if (!most) continue;
        list.total++;
        if (most < list.floor) continue;
        const value = list.order === "score" ? most * decayFactor(decay, time[row] ?? 0, now) : most;
        if (value >= list.floor) list.offer(catalog, row, value);
      }
    }
  }

  const ofFiles = matchFiles(catalogs, files);
  const ids = words.split(/\s+/).filter((word) => /\d/.test(word) || word === words);
  const namedInWords = rowsNamedIn(catalogs, words);
  for (const [index, view] of views.entries()) {
    const byWords = ofWords.scores[index] ?? new Float64Array();
    const asked = new Set([...(namedInWords[index] ?? []), ...ids.flatMap((id) => rowsWithId(view.catalog, id))]);
    for (const row of asked) byWords[row] = (byWords[row] ?? 0) + NAMED_IN_WORDS * topScore;
    offerRows(view, byWords, ofFiles[index] as FileMatches);
  }
}
