import { citationsOf } from "../model/entry/citations.js";
import type { Entry, PlacedEntry } from "../model/entry/entry.js";
import { entryDigest } from "../model/entry/entry-digest.js";
import { dateOf } from "../text/time.js";
import { searchTerms } from "../text/words.js";
import type { MemoryEntry } from "./source-contents.js";

/** A stored entry, and whatever else the parser of its file knows. `context` has more words to find it by. */
export type IndexInput = Entry &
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
    citations: citationsOf(stored),
    terms: searchTerms([stored.text, stored.why, ...stored.evidence, context].join("\n")),
    digest: entryDigest(input),
  };
}
