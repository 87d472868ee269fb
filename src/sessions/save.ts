import { MemnyxError } from "../errors.js";
import { sameText } from "../markdown/lines.js";
import { parseSession, reparse, type Session } from "../model/session/session.js";
import { removeEntries } from "../model/session/session-edits.js";
import { absorbFile } from "../model/session/session-versions.js";
import { homeOf, placeOf } from "../project/places.js";
import { withSession } from "../project/records.js";
import type { Checkout, Locked, Scope } from "../project/scope.js";
import { readSessionFile, writeMemoryFile } from "../project/session-files.js";
import { MAX_FILE_BYTES, requireReadable } from "../store/files.js";
import type { SessionRecord } from "../store/journal.js";

/** A session's latest version, with its record in the journal. */
export interface JournaledSession {
  record: SessionRecord;
  session: Session;
}

export function withParsedText(scope: Scope, record: SessionRecord): JournaledSession {
  return { record, session: parseSession(record.text, record.id, scope.layout.session(record.id)) };
}

/** Writes a session to its home worktree and to the journal. */
export function saveSession(scope: Locked, { record, session }: JournaledSession): JournaledSession {
  requireRoom(record, session);
  const home = homeOf(scope, record);
  // A changed file would block `--continue` and `--abort`, so the journal holds the write until git is done.
  if (!home || scope.store.isBeingRewritten(home)) {
    return { record: scope.journal.save(withSession(record, session)), session };
  }
  const latest = withUnseenEdits(scope, { record, session }, home);
  if (awaitsStash(scope, record, home))
    return { record: scope.journal.save(withSession(record, latest)), session: latest };
  if (readSessionFile(scope, record.id, home) !== latest.text) writeMemoryFile(scope, latest.path, latest.text, home);
  const inFile = { observed: latest.text, parked: false, workMovedTo: undefined };
  const written = { ...withSession(record, latest), ...placeOf(scope, home), ...inFile };
  return { record: scope.journal.save(written), session: latest };
}

/** Committing a file that a stash has taken away would make `git stash pop` fail. */
export function requireNotStashed(scope: Scope, record: SessionRecord, home: Checkout | undefined): void {
  // The user may have stashed it in order to leave its branch.
  const wasLeftInStash = () =>
    !record.parked && !record.committed && scope.store.isStashed(scope.layout.session(record.id));
  if (!(home ? awaitsStash(scope, record, home) : wasLeftInStash())) return;
  const message = `The file of session ${record.id} is in a stash, which could not be popped after a commit of it.`;
  throw new MemnyxError(
    "busy",
    message,
    "Run `git stash pop` (or `git stash drop`), then run this again. No entry is lost.",
  );
}

function awaitsStash(scope: Scope, record: SessionRecord, home: Checkout): boolean {
  if (record.observed === null || record.parked || scope.journal.readOnly) return false;
  const text = readSessionFile(scope, record.id, home);
  if (sameText(text, record.text)) return false;
  const { layout, store } = scope;
  const path = layout.session(record.id);
  return store.isStashed(path) && sameText(text, store.committedText(path, home.head));
}

/** Says so when a write could not reach the session's file. */
export function delayWarnings({ here: { operation } }: Scope, { text, observed, id }: SessionRecord): string[] {
  if (text === observed) return [];
  const cause = operation ? `A ${operation} is in progress` : "Its file is stashed, or its branch is not checked out";
  return [
    `${cause}, so only the journal has this change to ${id}. A later write, or \`finalize\`, puts it in the file.`,
  ];
}

/** An editor takes no lock, and may have saved the file since we read it. */
function withUnseenEdits(scope: Scope, { record, session }: JournaledSession, home: Checkout): Session {
  const current = readSessionFile(scope, record.id, home);
  if (current === undefined || current === record.observed) return session;
  const before = record.observed === null ? undefined : reparse(session, record.observed);
  const absorbed = absorbFile({ file: reparse(session, current), journal: session, before, wentBack: false });
  return removeEntries(absorbed, scope.journal.forgotten());
}

/** An open session leaves this much of the limit to what `finalize` adds. */
const ROOM_TO_FINALIZE = 2 * 1024 * 1024;

function requireRoom(record: SessionRecord, { path, text, marker, entries }: Session): void {
  requireReadable(path, text, "Shorten its longest entries, then run this again.");
  const gainsEntry = marker.state === "open" && entries.length > record.entries;
  if (!gainsEntry || Buffer.byteLength(text) <= MAX_FILE_BYTES - ROOM_TO_FINALIZE) return;
  const hint = "Run `git memnyx finalize`. What you record after that goes to a new session.";
  throw new MemnyxError("too-large", `${path} is close to the limit of 16 MB, so nothing was added.`, hint);
}
