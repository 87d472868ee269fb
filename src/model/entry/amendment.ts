import { editLines, type Lines, linesIn } from "../../markdown/lines.js";
import type { Entry, PlacedEntry } from "./entry.js";
import { renderEntry } from "./entry-syntax.js";
import { replaceMetadata } from "./metadata.js";

/** An entry of a file, and the file's text once that entry has what was added to it. */
export interface Amendment {
  entry: Entry;
  text: string;
}

/**
 * Recording an entry's words again, now with what they supersede or an error text, adds that to the entry.
 * `isKindGiven` is false if the writer left the kind to its default. Undefined if the file has no such entry.
 */
export function amendmentOf(
  { document, entries }: { document: Lines; entries: readonly PlacedEntry[] },
  given: Entry,
  isKindGiven: boolean,
): Amendment | undefined {
  if ((given.supersedes.length === 0 && !given.when) || given.kind === "breadcrumb") return undefined;
  const superseded = new Set([given, ...entries].flatMap(({ supersedes }) => supersedes));
  const agree = (a: string | undefined, b: string | undefined) => !a || !b || a === b;
  const first = entries.findLast(
    ({ id, stamped, text, kind, why, decay }) =>
      stamped &&
      text === given.text &&
      !superseded.has(id) &&
      (kind === given.kind || !isKindGiven) &&
      agree(why, given.why) &&
      agree(decay, given.decay),
  );
  if (!first) return undefined;
  const both = (field: "evidence" | "supersedes" | "buildsOn" | "when") => [
    ...new Set([...(first[field] ?? []), ...(given[field] ?? [])]),
  ];
  const entry: Entry = {
    ...first,
    why: first.why ?? given.why,
    decay: first.decay ?? given.decay,
    evidence: both("evidence"),
    supersedes: both("supersedes"),
    when: given.when ? both("when") : first.when,
    buildsOn: both("buildsOn").filter((id) => id !== first.id),
  };
  const saysMore = entry.why !== first.why || entry.evidence.length > first.evidence.length;
  const lines = saysMore ? renderEntry(entry) : replaceMetadata(linesIn(document, first).join("\n"), entry).split("\n");
  return { entry, text: editLines(document, [{ ...first, lines }]) };
}
