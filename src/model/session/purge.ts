import { type Document, parseDocument } from "../../markdown/document.js";
import { withEmptiedLists } from "../../markdown/formatters.js";
import { readLeniently } from "../../markdown/front-matter.js";
import { editLines, type LineEdit, linesIn } from "../../markdown/lines.js";
import { withEmptiedSections } from "../../markdown/section-edits.js";
import { outlineText } from "../../text/compare.js";
import { ID_SEEDS, readEntries } from "../entry/entries.js";
import type { PlacedEntry } from "../entry/entry.js";
import { repeats } from "../entry/entry-digest.js";
import { stampItem } from "../entry/entry-syntax.js";
import { stampedIds } from "../entry/metadata.js";
import { knownIds, parseCopy } from "./session.js";
import { updateMarker } from "./session-edits.js";

export interface Purged {
  text: string;
  /** What the entry said. */
  said: string[];
}

/**
 * Takes an entry out of any memory file, also one that cannot be read as a session. A copy of its line goes with it.
 * `idSeed` is what the ids of the file's hand-typed items derive from. Undefined when the file does not hold the entry.
 * An emptied heading goes too only if the file `isFinalized`: elsewhere, another copy may add something under it.
 */
export function purgeEntry(source: string, idSeed: string, id: string, isFinalized = false): Purged | undefined {
  const document = parseDocument(source);
  const entries = readEntries(document, idSeed, idSeed === ID_SEEDS.durable ? "fact" : "note");
  const doomed = entries.filter(
    (entry) => entry.id === id || stampedIds(linesIn(document, entry).join("\n")).includes(id),
  );
  if (doomed.length === 0) return undefined;
  const items = withEmptiedLists(document, doomed);
  const text = editLines(document, [
    ...(isFinalized ? withEmptiedSections(document, items) : items).map((range) => ({ ...range, lines: [] })),
    ...keepingIds(document, entries, doomed),
  ]);
  // Of two hand-typed items in the same words, the second now has the first one's id.
  const rest = purgeEntry(text, idSeed, id, isFinalized);
  return { text: rest?.text ?? text, said: doomed.map((entry) => entry.text) };
}

/** A hand-typed item that only looks like a doomed one would inherit its id, and go with it. It is given its own first. */
function keepingIds(document: Document, entries: readonly PlacedEntry[], doomed: readonly PlacedEntry[]): LineEdit[] {
  const freed = doomed.filter(({ stamped }) => !stamped);
  const isLookalike = (entry: PlacedEntry) =>
    freed.some((gone) => outlineText(gone.text) === outlineText(entry.text) && !repeats(entry, gone));
  return entries
    .filter((entry) => !entry.stamped && !doomed.includes(entry) && isLookalike(entry))
    .map((entry) => ({ ...entry, lines: stampItem(linesIn(document, entry), entry) }));
}

/** The same for a session's file, whose marker then lists the id: that tells every clone that it was removed on purpose. */
export function purgeFromSession(source: string, sessionId: string, id: string): Purged | undefined {
  const purged = purgeEntry(source, sessionId, id, readLeniently(source).state === "finalized");
  if (!purged) return undefined;
  const session = parseCopy(purged.text, sessionId, sessionId);
  if (!session || knownIds(session).has(id)) return purged;
  return { ...purged, text: updateMarker(session, { entries: [...(session.marker.entries ?? []), id] }).text };
}
