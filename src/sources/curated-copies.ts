import { entryDigest } from "../model/entry/entry-digest.js";
import { type Catalog, entriesWithDigest } from "../search/catalog/catalog.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { comparableText, unwrapped } from "../text/compare.js";
import { beginsWithTitle } from "../text/titles.js";

// `reconcile` copies entries into curated documents, which readers read too. A copy has no id, so it is known by its words.

const CURATED = /(?:^|[\\/])(?:PROJECT_MEMORY|PROJECT_STATUS|project_[^\\/]*)\.md$/;
const DECISION_RECORD = /(?:^|\/)(?:adrs?|decisions)\/[^/]*\.md$/;
const POINTER_OR_DATE = / \(see [^()]*\)|, dated [\d-]+/g;
const SEPARATOR = /: | [-—–]+ /g;
const MOST_SEPARATORS = 3;

/** Leaves out the copies of entries that `earlier` has, or has superseded. A ticked copy ends its open original. */
export function withoutCopies(entries: readonly MemoryEntry[], earlier: readonly Catalog[]): MemoryEntry[] {
  return entries.flatMap((entry) => {
    const original = mayBeCopy(entry) ? originalOf(entry, earlier) : undefined;
    if (!original) return entry;
    // Its file's date is not the day that it was ticked.
    return entry.done && !original.done
      ? { ...entry, supersedes: [original.id], date: undefined, time: undefined }
      : [];
  });
}

/** A decision record that `reconcile` wrote has the first words of its decision as its title. */
export function mayBeCopy({ origin: { path }, title, text }: MemoryEntry): boolean {
  if (CURATED.test(path)) return true;
  if (title === undefined || !DECISION_RECORD.test(path)) return false;
  const decision = text.startsWith(`${title}: `) ? text.slice(title.length + 2) : text;
  return beginsWithTitle(decision, title);
}

const isSame = (a: string, b = "") => comparableText(unwrapped(a)) === comparableText(unwrapped(b));

function originalOf(copy: MemoryEntry, earlier: readonly Catalog[]): MemoryEntry | undefined {
  const shape = copy.done === undefined ? copy : { ...copy, done: false };
  for (const { words, reason } of readingsOf(copy)) {
    const digests = [
      entryDigest({ ...shape, text: words }),
      entryDigest({ ...shape, kind: "fact", done: undefined, text: words }),
    ];
    const originals = [...new Set(digests)].flatMap((digest) => entriesWithDigest(earlier, digest));
    // Any other words after it are someone's own, and worth showing.
    const original = originals.find(({ text, why }) => isSame(words, text) && (reason === "" || isSame(reason, why)));
    if (original) return original;
  }
  return undefined;
}

/** A list item is the entry and then its reason. A decision record is a title and then the entry. */
function readingsOf({ text, origin }: MemoryEntry): { words: string; reason: string }[] {
  const bare = text.replaceAll(POINTER_OR_DATE, "");
  const cuts = [...bare.matchAll(SEPARATOR)].slice(0, MOST_SEPARATORS).flatMap(({ index, 0: separator }) => {
    const [before, after] = [bare.slice(0, index), bare.slice(index + separator.length)];
    return [
      { words: before, reason: after },
      ...(DECISION_RECORD.test(origin.path) ? [{ words: after, reason: "" }] : []),
    ];
  });
  return [{ words: bare, reason: "" }, ...cuts];
}
