import { type Citation, citationsOf, findCitations } from "../../model/entry/citations.js";
import type { Entry, PlacedEntry } from "../../model/entry/entry.js";
import { entryDigest } from "../../model/entry/entry-digest.js";
import { dateOf } from "../../text/time.js";
import { searchTerms } from "../../text/words.js";
import type { MemoryEntry, RecordFacts } from "./source-contents.js";

/** A stored entry, and whatever else the parser of its file knows. `context` is searched and cited, but not shown. */
export type IndexInput = Entry &
  RecordFacts &
  Partial<PlacedEntry> & { supersededBy?: string | undefined; context?: string | undefined };

/** Adds what an entry is searched by. `fallbackTime` dates one that has no time of its own. */
export function indexEntry(input: IndexInput, fallbackTime = ""): Omit<MemoryEntry, "origin"> {
  const entry = unindexedEntry(input, fallbackTime);
  const { text, why = "", evidence, context = "" } = input;
  entry.citations = withMentions(citationsOf(input), context);
  entry.terms = searchTerms(`${text}\n${why}\n${evidence.join("\n")}\n${context}`);
  return entry;
}

const NOT_KEPT = new Set(["at", "start", "end", "stamped", "source", "context"]);

/** The same with no citations and no terms, which are most of the work. */
export function unindexedEntry(input: IndexInput, fallbackTime = ""): Omit<MemoryEntry, "origin"> {
  const { at = fallbackTime, start = 0, stamped, source } = input;
  const time = Date.parse(at) || undefined;
  // A rest pattern and a spread would take ten times as long, for each of many thousands of entries.
  const entry: Record<string, unknown> = {};
  for (const key in input) if (!NOT_KEPT.has(key)) entry[key] = input[key as keyof IndexInput];
  return Object.assign(entry as unknown as Omit<Entry, "at">, {
    line: start + 1,
    date: time === undefined ? undefined : dateOf(at),
    time,
    foldedFrom: source,
    typed: stamped === false || undefined,
    citations: [],
    terms: "",
    digest: entryDigest(input),
  });
}

export function isIndexed({ terms }: Pick<MemoryEntry, "terms">): boolean {
  return terms !== "";
}

/** A record's body also tells of code that it did away with, so what only the body names is never checked. */
function withMentions(cited: Citation[], context: string): Citation[] {
  if (context === "") return cited;
  const more = findCitations(context).filter(
    ({ ref, form }) => form !== "commit" && !cited.some((one) => one.ref === ref),
  );
  return [...cited, ...more.map(({ ref }): Citation => ({ ref, form: "mention" }))];
}
