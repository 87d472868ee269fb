import { updateMarker } from "../model/session/session-edits.js";
import type { Locked, RepositoryScope } from "../project/scope.js";
import { type JournaledSession, withParsedText } from "../sessions/save.js";
import { isAt } from "../store/journal.js";
import { type Committed, commitSessions, ownDestination } from "./commit-sessions.js";
import { findWork } from "./judging/work.js";
import { writeNotes } from "./notes/write.js";

/** Records a finalized session's work, commits it to its own branch and writes its notes. */
export async function commitFinalized(
  scope: Locked<RepositoryScope>,
  { record, session }: JournaledSession,
): Promise<Committed> {
  if (record.closedAs) return { sessions: [{ record, session }], commit: undefined };
  const refs = scope.store.refs();
  const destination = ownDestination(scope, refs, record, "git memnyx finalize");
  // The work is still in that tool's hands, and the file travels with it.
  if (destination.worktree?.managedBy) return commitSessions(scope, destination, [{ record, session }], "finalize");
  const found = record.work ? undefined : findWork(scope, destination.git, refs, record, destination.tip);
  const withWork = {
    record: { ...record, work: record.work ?? found?.work },
    session: record.state === "open" ? updateMarker(session, { work: found?.work.patches }) : session,
  };
  // An earlier finalize that could not commit, in a sandbox or because it was killed, is made good too.
  const leftOver = scope.journal
    .live()
    .filter(
      (other) => other.id !== record.id && isAt(other, record) && other.state === "finalized" && !other.committed,
    );
  const { sessions, commit } = await commitSessions(
    scope,
    destination,
    [withWork, ...leftOver.map((other) => withParsedText(scope, other))],
    "finalize",
  );
  if (commit) writeNotes(scope, (sessions[0] ?? withWork).session, [...(found?.commits ?? []), commit]);
  return { sessions, commit };
}
