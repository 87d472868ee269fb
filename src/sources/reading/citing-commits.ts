import { subjectsByName, type TermsByName } from "../../search/catalog/mentions.js";
import type { Memory } from "../../search/memory.js";
import type { Reading } from "./reading.js";

const MOST_COMMITS = 2000;
const CACHE_NAME = "citing-commits.json";

/**
 * The subjects of the default branch's commits that name a record, as `ADR-42`. They tell what the record came to be
 * about, in the words of those who did the work.
 */
export function citingSubjects({ scope, refs, history }: Reading, { series }: Memory): TermsByName | undefined {
  const { here, cache } = scope;
  const tip = refs.defaultTips[0]?.tip ?? here.head;
  if (!tip || series.length === 0) return undefined;
  const key = [tip, ...series].join(" ");
  const known = cache.readValue<[string, string][]>(CACHE_NAME, key);
  if (known) return new Map(known);
  const found = subjectsByName(history.latestMessages(tip, MOST_COMMITS), series);
  cache.writeValue(CACHE_NAME, [...found], key);
  return found;
}
