import { editLines, type Lines, linesIn } from "../../markdown/lines.js";
import type { Entry, PlacedEntry } from "./entry.js";
import { renderEntry } from "./entry-syntax.js";
import { replaceMetadata } from "./metadata.js";

/** An entry of a file, and the file's text once that entry has what was added to it. */
export interface Amendment {
  entry: Entry;
  text: string;
}

type Field = keyof Entry;

const WHAT_IT_SAYS: readonly Field[] = ["text", "kind", "done"];

/** Every other field of a given entry is a detail. So a new one is compared and amended with no line of its own here. */
const NO_DETAILS: readonly Field[] = ["id", "at", ...WHAT_IT_SAYS];

/** The same words with another value in one of these are another entry. More in any other list amends the first. */
const DISTINGUISHING: readonly Field[] = ["evidence", "buildsOn"];

/**
 * Recording an entry's words again, now with what they supersede or an error text, adds that to the entry.
 * `isKindGiven` is false if the writer left the kind to its default. Undefined if the file has no such entry.
 */
export function amendmentOf(
  { document, entries }: { document: Lines; entries: readonly PlacedEntry[] },
  given: Entry,
  isKindGiven: boolean,
): Amendment | undefined {
  if (!addsTo({}, given) || given.kind === "breadcrumb") return undefined;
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
  const joined = { ...first, ...detailsOfBoth(first, given) };
  const entry: Entry = { ...joined, buildsOn: joined.buildsOn.filter((id) => id !== first.id) };
  const saysMore = entry.why !== first.why || entry.evidence.length > first.evidence.length;
  const lines = saysMore ? renderEntry(entry) : replaceMetadata(linesIn(document, first).join("\n"), entry).split("\n");
  return { entry, text: editLines(document, [{ ...first, lines }]) };
}

/** A work branch cannot amend an entry that has landed, so a version with what was added replaces it. */
export function inPlaceOf(landed: Omit<Entry, "at">, given: Entry): Entry {
  const { id, unknownMetadata } = landed;
  return { ...given, ...detailsOfBoth(landed, given), supersedes: [id], unknownMetadata };
}

/** Whether a writer only repeats an entry of the session, which may since have been amended. */
export function saysTheSame(recorded: Entry, given: Entry): boolean {
  const isSame = (field: Field) => JSON.stringify(recorded[field]) === JSON.stringify(given[field]);
  return (
    WHAT_IT_SAYS.every(isSame) &&
    !addsTo(recorded, given) &&
    detailsOf(given).every((field) => mayAmend(recorded, field) || isSame(field))
  );
}

/** Whether the given entry has a value that would amend the recorded one. */
export function addsTo(recorded: Partial<Entry>, given: Entry): boolean {
  const isNewIn = (field: Field) => listIn(given, field).some((value) => !listIn(recorded, field).includes(value));
  return detailsOf(given).some((field) => mayAmend(given, field) && isNewIn(field));
}

/** Lists are joined. Of any other detail, the earlier value stands. */
function detailsOfBoth(earlier: Partial<Entry>, given: Entry): Partial<Entry> {
  const joined = (field: Field) =>
    Array.isArray(given[field])
      ? [...new Set([...listIn(earlier, field), ...listIn(given, field)])]
      : (earlier[field] ?? given[field]);
  return Object.fromEntries(detailsOf(given).map((field) => [field, joined(field)]));
}

function detailsOf(given: Entry): Field[] {
  return (Object.keys(given) as Field[]).filter((field) => !NO_DETAILS.includes(field));
}

function mayAmend(entry: Entry, field: Field): boolean {
  return Array.isArray(entry[field]) && !DISTINGUISHING.includes(field);
}

function listIn(entry: Partial<Entry>, field: Field): string[] {
  const value = entry[field];
  return Array.isArray(value) ? value : [];
}
