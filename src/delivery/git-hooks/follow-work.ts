import { countUncommitted } from "../../git/history/activity.js";
import type { Locked, RepositoryScope } from "../../project/scope.js";
import { isAt, type Place, type SessionRecord } from "../../store/journal.js";

export interface Move {
  /** The branch that was left: null for a detached HEAD, and undefined in a new worktree. */
  left: string | null | undefined;
  /** The commit that was checked out. */
  previous: string;
}

/**
 * A switch takes uncommitted changes along, and a new branch takes the commits. If all of a session's work has come
 * along, the session does too. If some may have, that is noted, so that `finalize` and a push can name the session.
 */
export function followWork(scope: Locked<RepositoryScope>, here: Place, { left, previous }: Move): void {
  const { journal, repository, layout, store } = scope;
  const { branch } = here;
  const wasThere = (record: SessionRecord) =>
    record.parked
      ? record.workMovedTo?.includes(left ?? "")
      : record.branch === left && record.worktree === here.worktree;
  const open = journal.live().filter((record) => record.state === "open" && record.entries > 0 && !isAt(record, here));
  const sessions = open.filter(wasThere);
  if (sessions.length === 0 || branch === store.refs().defaultBranch) return;
  const hasChanges = countUncommitted(repository.git, [layout.dir]) > 0;
  const isSameCommit = previous === repository.head;
  if (!hasChanges && !isSameCommit) return;
  const isFree = !journal.live().some((record) => isAt(record, here));
  for (const record of sessions) {
    const hasNoCommit = record.base === previous && !record.parked;
    const earlier = record.parked ? (record.workMovedTo ?? []) : [];
    const follows = branch !== null && hasChanges && isSameCommit && hasNoCommit && isFree;
    journal.save(
      follows
        ? { ...record, branch, earlierBranches: undefined }
        : { ...record, workMovedTo: [...earlier, branch ?? ""] },
    );
  }
}
