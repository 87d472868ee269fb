import { readFileAt } from "../git/objects.js";
import type { Worktree } from "../git/repository.js";
import { listWorktrees } from "../git/worktrees.js";
import { sameText } from "../markdown/lines.js";
import { parseSession, reparse, type Session } from "../model/session/session.js";
import { absorbFile } from "../model/session/session-versions.js";
import { withSession } from "../project/records.js";
import { placeOf, type Scope } from "../project/scope.js";
import { readSessionFile, writeMemoryFile } from "../project/session-files.js";
import { isStashed } from "../project/stashed.js";
import { isAt, type SessionRecord } from "../store/journal.js";

/** A session's latest version, with its record in the journal. */
export interface Tracked {
  record: SessionRecord;
  session: Session;
}

export function track(scope: Scope, record: SessionRecord): Tracked {
  return { record, session: parseSession(record.text, record.id, scope.layout.session(record.id)) };
}

/** The worktree that has the session's branch checked out, if one does. */
export function homeOf(scope: Scope, record: SessionRecord): Worktree | undefined {
  const isHome = (worktree: Worktree) => isAt(record, placeOf(scope, worktree));
  return isHome(scope.repository) ? scope.repository : listWorktrees(scope.repository).find(isHome);
}

/** Writes a session to its home worktree and to the journal. Hold the project's lock. */
export function saveSession(scope: Scope, { record, session }: Tracked): Tracked {
  const home = homeOf(scope, record);
  // A changed file would block `--continue` and `--abort`, so the journal holds the write until git is done.
  if (!home || (home.operation && !scope.journal.readOnly && !scope.local)) {
    return { record: scope.journal.save(withSession(record, session)), session };
  }
  const latest = withUnseenEdits(scope, { record, session }, home);
  if (awaitsStash(scope, record, home))
    return { record: scope.journal.save(withSession(record, latest)), session: latest };
  if (readSessionFile(scope, record.id, home) !== latest.text) writeMemoryFile(scope, latest.path, latest.text, home);
  const written = { ...withSession(record, latest), ...placeOf(scope, home), observed: latest.text, parked: false };
  return { record: scope.journal.save(written), session: latest };
}

function awaitsStash(scope: Scope, record: SessionRecord, home: Worktree): boolean {
  if (record.observed === null || record.parked || scope.local || scope.journal.readOnly) return false;
  const text = readSessionFile(scope, record.id, home);
  if (sameText(text, record.text)) return false;
  const { layout, repository } = scope;
  const path = layout.session(record.id);
  return isStashed(scope, path) && sameText(text, readFileAt(repository.git, home.head, path));
}

/** Says so when a write could not reach the session's file. */
export function delayWarnings({ repository: { operation } }: Scope, { text, observed, id }: SessionRecord): string[] {
  if (text === observed) return [];
  const cause = operation ? `A ${operation} is in progress` : "Its file is stashed, or its branch is not checked out";
  return [
    `${cause}, so only the journal has this change to ${id}. A later write, or \`finalize\`, puts it in the file.`,
  ];
}

/** An editor takes no lock, and may have saved the file since we read it. */
function withUnseenEdits(scope: Scope, { record, session }: Tracked, home: Worktree): Session {
  const current = readSessionFile(scope, record.id, home);
  if (current === undefined || current === record.observed) return session;
  const before = record.observed === null ? undefined : reparse(session, record.observed);
  return absorbFile({ file: reparse(session, current), journal: session, before, wentBack: false });
}
