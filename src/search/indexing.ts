import { type Citation, citationsOf, findCitations } from "../model/entry/citations.js";
import type { Entry, PlacedEntry } from "../model/entry/entry.js";
import { entryDigest } from "../model/entry/entry-digest.js";
import { dateOf } from "../text/time.js";
import { searchTerms } from "../text/words.js";
import type { MemoryEntry, RecordFacts } from "./source-contents.js";

/** A stored entry, and whatever else the parser of its file knows. `context` is searched and cited, but not shown. */
export type IndexInput = Entry &
  RecordFacts &
  Partial<PlacedEntry> & { supersededBy?: string | undefined; context?: string | undefined };

/** Adds what an entry is searched by. `fallbackTime` dates one that has no time of its own. */
export function indexEntry(input: IndexInput, fallbackTime = ""): Omit<MemoryEntry, "origin"> {
  const { at = fallbackTime, start = 0, end, stamped, source, context = "", ...stored } = input;
  const time = Date.parse(at) || undefined;

  return {
    ...stored,
    line: start + 1,
    date: time === undefined ? undefined : dateOf(at),
    time,
    foldedFrom: source,
    typed: stamped === false || undefined,
    citations: withMentions(citationsOf(stored), context),
    terms: searchTerms([stored.text, stored.why, ...stored.evidence, context].join("\n")),
    digest: entryDigest(input),
  };
}

/** A record's body also tells of code that it did away with, so what only the body names is never checked. */
function withMentions(cited: Citation[], context: string): Citation[] {
  if (context === "") return cited;
  const more = findCitations(context).filter(
    ({ ref, form }) => form !== "commit" && !cited.some((one) => one.ref === ref),
  );
  return [...cited, ...more.map(({ ref }): Citation => ({ ref, form: "mention" }))];
}
