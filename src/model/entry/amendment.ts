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
  const joined = withListsJoined(first, given);
  const entry: Entry = {
    ...joined,
    why: first.why ?? given.why,
    decay: first.decay ?? given.decay,
    buildsOn: joined.buildsOn.filter((id) => id !== first.id),
  };
  const saysMore = entry.why !== first.why || entry.evidence.length > first.evidence.length;
  const lines = saysMore ? renderEntry(entry) : replaceMetadata(linesIn(document, first).join("\n"), entry).split("\n");
  return { entry, text: editLines(document, [{ ...first, lines }]) };
}

function withListsJoined(first: Entry, given: Entry): Entry {
  const lists = fieldsOf(given).flatMap((field) => {
    const [had = [], added] = [first[field], given[field]];
    return Array.isArray(had) && Array.isArray(added) ? [[field, [...new Set([...had, ...added])]]] : [];
  });
  return { ...first, ...Object.fromEntries(lists) };
}

/** Whether a writer only repeats an entry of the session, which may since have been amended. */
export function saysTheSame(recorded: Entry, given: Entry): boolean {
  return fieldsOf(given).every((field) => {
    if (field === "id" || field === "at") return true;
    if (field === "when") return hasErrorTexts(recorded, given);
    if (field === "supersedes") return given.supersedes.every((id) => recorded.supersedes.includes(id));
    return JSON.stringify(recorded[field]) === JSON.stringify(given[field]);
  });
}

export function hasErrorTexts({ when = [] }: Pick<Entry, "when">, given: Entry): boolean {
  return given.when?.every((text) => when.includes(text)) ?? true;
}

/** A new field is thus compared and amended with no line of its own here. */
function fieldsOf(entry: Entry): (keyof Entry)[] {
  return Object.keys(entry) as (keyof Entry)[];
}
