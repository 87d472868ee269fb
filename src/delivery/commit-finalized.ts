import type { Refs } from "../git/refs.js";
import { updateMarker } from "../model/session/session-edits.js";
import type { Scope } from "../project/scope.js";
import { type Tracked, track } from "../sessions/save.js";
import { isAt } from "../store/journal.js";
import { commitSessions, ownDestination } from "./commit-sessions.js";
import { findWork } from "./judging/work.js";
import { writeNotes } from "./notes/write.js";

/** Records a finalized session's work, commits it to its own branch and writes its notes. Hold the project's lock. */
export async function commitFinalized(
  scope: Scope,
  refs: Refs,
  { record, session }: Tracked,
): Promise<{ saved: Tracked; commit: string | undefined }> {
  if (record.closedAs) return { saved: { record, session }, commit: undefined };
  const destination = ownDestination(scope, refs, record, "git memnyx finalize");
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
    [withWork, ...leftOver.map((other) => track(scope, other))],
    "finalize",
  );
  const saved = sessions[0] ?? withWork;
  if (commit) writeNotes(scope, saved.session, [...(found?.commits ?? []), commit]);
  return { saved, commit };
}
