import { namedBranch, STATES } from "../../model/session/marker.js";
import { parseCopy, type Session } from "../../model/session/session.js";
import type { Place, SessionRecord } from "../../store/journal.js";
import type { GitSnapshot, Tip } from "./snapshot.js";

/** A session whose delivery is to be judged. One that was found only in commits has no record. */
export interface SessionToJudge {
  session: Session;
  record: SessionRecord | undefined;
}

export function branchOf({ record, session }: { session: Session; record: Place | undefined }): string | undefined {
  if (record) return record.branch ?? undefined;
  return namedBranch(session.marker.branch);
}

/** The tips that are the session's own branch: here, on a remote, or its detached HEAD. */
export function isOwnTip({ branch, worktree }: Tip, subject: SessionToJudge): boolean {
  const name = branchOf(subject);
  return name === undefined ? worktree !== undefined && worktree === subject.record?.worktree : branch?.name === name;
}

/** The local tips that hold a session which the journal does not know. */
export function tipsWithUnknownSessions(snapshot: GitSnapshot): Tip[] {
  const isUnknown = (id: string) => !snapshot.scope.journal.has(id);
  return snapshot.tips.filter(
    ({ branch, commit }) => !branch?.remote && snapshot.sessionsBeyond(commit).some(isUnknown),
  );
}

/** Sessions that local branches have added and the journal does not know, each in its furthest version. */
export function sessionsOnlyInCommits(snapshot: GitSnapshot, tips: readonly Tip[]): SessionToJudge[] {
  const { layout, journal } = snapshot.scope;
  const found = tips.flatMap(({ commit }) => {
    const touched = new Set(
      snapshot.unlanded.ancestry(commit).flatMap(({ changes }) => changes.map(({ path }) => path)),
    );
    const ids = snapshot.sessionsBeyond(commit).filter((id) => touched.has(layout.session(id)) && !journal.has(id));
    return ids.map((id) => ({ id, commit }));
  });
  snapshot.readCopies([...new Set(found.map(({ id }) => id))]);
  const progress = ({ marker, entries }: Session) => STATES.indexOf(marker.state) * 1e6 + entries.length;
  const copies = found.flatMap(
    ({ id, commit }) => parseCopy(snapshot.textAt(commit, id), id, layout.session(id)) ?? [],
  );
  const furthest = new Map(copies.sort((a, b) => progress(a) - progress(b)).map((session) => [session.id, session]));
  return [...furthest.values()].map((session) => ({ session, record: undefined }));
}
