import { sameText } from "../../markdown/lines.js";
import type { Entry } from "../entry/entry.js";
import { laterState, type Marker } from "./marker.js";
import { merge } from "./merge.js";
import { knownIds, removedIds, reparse, type Session } from "./session.js";
import { addEntries, removeEntries, updateMarker } from "./session-edits.js";
import { withoutScaffolding } from "./standard-sections.js";

// The marker lists every id that a version has had, so two versions can tell "removed" from "not yet added" without
// a common ancestor. The text merge settles wording; these rules then settle which entries there are.

interface SeenVersions {
  /** What the work tree holds now. */
  file: Session;
  journal: Session;
  /** What the work tree held when it was last seen. */
  before: Session | undefined;
  /** Git, not a person, put an earlier version back, in a restore, stash or reset. */
  wentBack: boolean;
}

/** The journal's next version, after a person or git has changed the session's file. */
export function absorbFile({ file, journal, before, wentBack }: SeenVersions): Session {
  const lagging = journal.marker.state !== "open" && file.marker.state === "open";
  if (wentBack) {
    // Restoring a file is also how someone undoes an accidental deletion.
    return addEntries(journal, missingFrom(journal, file, lagging ? knownIds(journal) : new Set()));
  }
  const inStep = sameText(before?.text, journal.text);
  const merged = inStep ? file : mergeTexts(before?.text ?? "", file, journal);
  // An editor may save a copy from before `finalize`, whose empty sections must not return.
  const start = lagging ? reparse(merged, withoutScaffolding(merged.text, journal.text)) : merged;
  // An item typed by hand is in no marker yet. When a later edit drops it, that edit reworded or deleted it.
  const retyped = new Set(before?.entries.filter(({ stamped }) => !stamped).map(({ id }) => id));
  const removed = removedIds(file);
  const lost = missingFrom(start, journal, new Set([...retyped, ...removed]));
  return withMarkerOf(removeEntries(addEntries(start, lost), removed), journal);
}

/** What a rescue commits: all that `source` has, merged with what the target has. A removal on either side stands. */
export function combineVersions(target: Session | undefined, source: Session, targetIsEarlier: boolean): Session {
  if (!target || sameText(target.text, source.text)) return source;
  const edited = target.marker.state === "open" ? mergeTexts("", target, source) : target;
  const start = targetIsEarlier ? source : edited;
  const removed = new Set([...removedIds(target), ...removedIds(source)]);
  const withSource = addEntries(start, missingFrom(start, source, removed));
  const complete = addEntries(withSource, missingFrom(withSource, target, removed));
  return withMarkerOf(withMarkerOf(removeEntries(complete, removed), source), target);
}

/** The entries that `other` has and `session` lacks. */
function missingFrom(session: Session, other: Session, except: ReadonlySet<string>): Entry[] {
  const present = new Set(session.entries.map(({ id }) => id));
  return other.entries.filter(({ id }) => !present.has(id) && !except.has(id));
}

function mergeTexts(base: string, ours: Session, theirs: Session): Session {
  return reparse(ours, merge(base, ours.text, theirs.text, { favor: "ours" }).text);
}

/** A state never goes back, and a listed id is never forgotten. */
function withMarkerOf(session: Session, other: Session): Session {
  const state = laterState(session.marker.state, other.marker.state);
  const entries = [...new Set([...(session.marker.entries ?? []), ...(other.marker.entries ?? [])])];
  const caughtUp: Partial<Marker> = state === session.marker.state ? {} : other.marker;
  return updateMarker(session, { ...caughtUp, state, entries });
}
