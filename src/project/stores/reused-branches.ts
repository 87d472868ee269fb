import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ReflogEntry, readReflogs } from "../../git/history/reflog.js";
import type { Repository } from "../../git/repository.js";
import type { SavedAt, SessionRecord } from "../../store/journal.js";
import { changedAt } from "../../store/probes.js";
import type { Locked, RepositoryScope } from "../scope.js";

/** A new branch is new work, though it has the name of one that a session was on. */
export function isOnReusedName(scope: RepositoryScope, { id, branch }: SessionRecord): boolean {
  const { repository, journal, store, layout } = scope;
  const savedAt = journal.savedAt(id);
  const creation = branch !== null && savedAt && creationOf(repository, branch, savedAt);
  // One that is made from the remote's branch of that name, or from the session's own commits, is the old one again.
  if (!creation || creation.message.endsWith(`/${branch}`)) return false;
  const [inherited, landed] = [creation.commit, store.refs().defaultTips[0]?.tip].map((commit) =>
    store.committedText(layout.session(id), commit),
  );
  return inherited === undefined || landed !== undefined;
}

export function leaveReusedBranches(scope: Locked<RepositoryScope>): void {
  for (const record of scope.journal.live().filter((one) => isOnReusedName(scope, one))) {
    scope.journal.save({ ...record, branch: null, worktree: "", formerBranch: record.branch ?? undefined });
  }
}

/** The first entry of a branch's reflog, if the branch was created after the record was saved. */
function creationOf(
  { commonDir, git }: Repository,
  branch: string,
  { time: since, isExact }: SavedAt,
): ReflogEntry | undefined {
  const ref = `refs/heads/${branch}`;
  // Mostly the log has not been written since, and then git need not be asked.
  const files = [join(commonDir, "logs", ref), join(commonDir, "reftable/tables.list")];
  const writtenAt = files.map((file) => changedAt(file)).find(Boolean);
  if (writtenAt === undefined || writtenAt <= since) return undefined;
  const log = readReflogs(git, [ref]).get(ref) ?? [];
  const first = log.at(-1);
  if (!first?.message.startsWith("branch: Created")) return undefined;
  // A reflog counts whole seconds. Within one, the file's own time tells, while the creation is all that it holds.
  const second = Math.floor(since / 1000);
  const isOnlyEntry = isExact && log.length === 1 && existsSync(files[0] ?? "") && writtenAt < (first.time + 2) * 1000;
  const isLater = first.time > second || (first.time === second && isOnlyEntry);
  return isLater && first.time * 1000 <= Date.now() ? first : undefined;
}
