import { MemnyxError } from "../../errors.js";
import { type Document, parseDocument } from "../../markdown/document.js";
import { shielded, withEmptiedLists } from "../../markdown/formatters.js";
import { containsLine, editLines, isBlank, linesIn, withoutLines } from "../../markdown/lines.js";
import {
  appendItems,
  contentBlocks,
  emptyDocument,
  insertBlock,
  replaceBody,
  withEmptiedSections,
} from "../../markdown/section-edits.js";
import { findSection } from "../../markdown/sections.js";
import { type Entry, KIND_NAMES } from "../entry/entry.js";
import { renderEntry, stampItem } from "../entry/entry-syntax.js";
import { escapeProse, unescapeProse } from "../entry/escaping.js";
import { headingsOf, KINDS } from "../entry/kinds.js";
import { sessionName } from "../naming.js";
import { ANCHOR_HEADING, type Anchor, renderAnchor } from "./anchor.js";
import type { Marker, NewMarker } from "./marker.js";
import { writeMarker } from "./marker-syntax.js";
import { fillTable } from "./older-form.js";
import { knownIds, parseSession, reparse, type Session } from "./session.js";
import { SECTIONS, standardSection, withoutScaffolding } from "./standard-sections.js";

export function newSession(marker: NewMarker, path: string): Session {
  // A session that follows a finalized one starts with only a goal. It gets the other sections as it needs them.
  const sections = Object.entries(SECTIONS).filter(([title]) => !marker.follows || title === "Goal");
  const text = emptyDocument(`Memory: ${sessionName(marker.session_id)}`, sections);
  return parseSession(writeMarker(text, marker, true), marker.session_id, path);
}

/** Writes only the keys that change. A session in the older form gains front matter, and keeps its table. */
export function updateMarker(session: Session, changes: Partial<Marker>): Session {
  const changed = Object.entries(changes).filter(
    ([key, value]) => value !== undefined && String(value) !== String(session.marker[key as keyof Marker] ?? ""),
  );
  if (changed.length === 0) return session;
  const values = Object.fromEntries(changed);
  const text = fillTable(session.document, session.olderForm ? { ...session.marker, ...values } : values);
  return reparse(session, withKeys(session, text, values));
}

function withKeys({ olderForm, marker }: Session, text: string, values: Partial<Marker>): string {
  return writeMarker(text, olderForm ? { ...marker, ...values } : values, olderForm);
}

/** Closes an open session, and leaves in its file only what a reviewer would want to read. */
export function asFinalized(session: Session, now: string, facts: Partial<Marker> = {}): Session {
  const closed = updateMarker(session, { state: "finalized", ...facts, finalized_at: now });
  return reparse(closed, withoutScaffolding(closed.text));
}

export function addEntries(session: Session, entries: readonly Entry[]): Session {
  if (entries.length === 0) return session;
  let { text, document } = session;
  for (const kind of KIND_NAMES) {
    const items = entries.filter((entry) => entry.kind === kind).map(renderEntry);
    if (items.length === 0) continue;
    if (text !== session.text) document = parseDocument(text);
    const section = findSection(document, headingsOf(kind), [ANCHOR_HEADING]);
    text = section ? appendItems(document, section, items) : withSection(document, KINDS[kind].heading, items.flat());
  }
  const listed = [...new Set([...knownIds(session), ...entries.map(({ id }) => id)])];
  const next = rewritten(session, withKeys(session, text, { entries: listed }));
  const found = new Set(next.entries.map(({ id }) => id));
  if ([...session.entries, ...entries].every(({ id }) => found.has(id))) return next;
  const hint = "Close any code fence or comment that is open in that file, then record it again.";
  throw new MemnyxError("bad-file", `The entry would not read back from ${session.path}.`, hint);
}

/** The session with a text that we have added to. */
export function rewritten(session: Session, text: string): Session {
  const next = reparse(session, text);
  return reparse(next, shielded(session.text, text, next.document));
}

/** A new section goes before the replay anchor, which stays last. */
function withSection(document: Document, title: string, lines: readonly string[]): string {
  return insertBlock(document, [`## ${title}`, "", ...lines], findSection(document, [ANCHOR_HEADING])?.start);
}

/** The ids stay listed in the marker, which is what keeps them from coming back. */
export function removeEntries(session: Session, ids: ReadonlySet<string>): Session {
  const doomed = session.entries.filter(({ id }) => ids.has(id));
  if (doomed.length === 0) return session;
  const { document, marker } = session;
  const items = withEmptiedLists(document, doomed);
  // Another copy of an open session may add something under the heading.
  const text = withoutLines(document, marker.state === "finalized" ? withEmptiedSections(document, items) : items);
  return updateMarker(reparse(session, text), { entries: [...knownIds(session)] });
}

/** Gives each item that was typed by hand its id. */
export function stampEntries(session: Session, at: string): Session {
  const edits = session.entries
    .filter(({ stamped }) => !stamped)
    .map((entry) => ({ ...entry, at: entry.at ?? at }))
    .map((entry) => ({ ...entry, lines: stampItem(linesIn(session.document, entry), entry) }));
  return updateMarker(rewritten(session, editLines(session.document, edits)), { entries: [...knownIds(session)] });
}

/** Fills Goal or Outcome. What someone has written there stays, and the new text follows it. */
export function addProse(session: Session, title: "Goal" | "Outcome", prose: string | undefined): Session {
  const lines = escapeProse(prose ?? "");
  const existing = title === "Goal" ? session.goal : session.outcome;
  if (lines.every(isBlank) || `\n${existing ?? ""}\n`.includes(`\n${unescapeProse(lines)}\n`)) return session;
  const { document } = session;
  const section = standardSection(document, title);
  if (!section) return rewritten(session, withSection(document, title, lines));
  const last = contentBlocks(document, section).at(-1);
  return rewritten(session, last ? insertBlock(document, lines, last.end) : replaceBody(document, section, lines));
}

export function setAnchor(session: Session, anchor: Anchor): Session {
  const { document } = session;
  const section = findSection(document, [ANCHOR_HEADING]);
  if (!section) return rewritten(session, insertBlock(document, renderAnchor(anchor)));
  const gap = section.end < document.lines.length ? [""] : [];
  // The old anchor's lines count as new, since their shields go with it.
  const text = editLines(document, [{ ...section, lines: [...renderAnchor(anchor), ...gap] }]);
  const replaced = reparse(session, shielded(withoutLines(document, [section]), text));
  // An entry that someone moved into the old anchor must not be lost with it.
  const displaced = session.entries.filter(({ start }) => containsLine(section, start));
  return addEntries(replaced, displaced);
}
