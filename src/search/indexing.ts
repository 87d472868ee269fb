import { citedPaths } from "../model/entry/cited-paths.js";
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
  const whole = [stored.text, stored.why, ...stored.evidence].join("\n");
  return {
    ...stored,
    line: start + 1,
    date: time === undefined ? undefined : dateOf(at),
    time,
    foldedFrom: source,
    typed: stamped === false || undefined,
    paths: citedPaths(whole),
    mentions: mentionsIn(whole),
    terms: searchTerms(`${whole}\n${context}`),
    digest: entryDigest(input),
  };
}

function mentionsIn(text: string): string[] {
  const words = text.split(/[\s`'"(),;]+/).map((word) => word.replaceAll(/^\.\/|[.:!?]$/g, ""));
  return [
    ...new Set(words.filter((word) => /^[\w.@-]+(\/[\w.@-]+)+$|^\.[a-z][\w.-]+$|^[\w-]+\.[a-z]{2,4}$/.test(word))),
  ];
}
