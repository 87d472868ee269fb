import { join } from "node:path";
import { type ReflogEntry, readReflogs } from "../../git/history/reflog.js";
import type { Repository } from "../../git/repository.js";
import type { SavedAt, SessionRecord } from "../../store/journal.js";
import { changedAt, createdAt } from "../../store/probes.js";
import type { Locked, RepositoryScope } from "../scope.js";

/** A new branch is new work, though it has the name of one that a session was on. */
export function isOnReusedName(scope: RepositoryScope, record: SessionRecord): boolean {
  return onReusedNames(scope, [record]).length > 0;
}

function onReusedNames(scope: RepositoryScope, records: readonly SessionRecord[]): SessionRecord[] {
  const { repository, journal, store, layout } = scope;
  const suspects = records.flatMap((record) => {
    const [ref, savedAt] = [`refs/heads/${record.branch}`, journal.savedAt(record.id)];
    return record.branch !== null && savedAt && mayBeNewer(repository, ref, savedAt) ? { record, ref, savedAt } : [];
  });
  const logs = readReflogs(repository.git, [...new Set(suspects.map(({ ref }) => ref))]);
  return suspects.flatMap(({ record, ref, savedAt }) => {
    const creation = creationSince(savedAt, logs.get(ref) ?? [], changedAt(logOf(repository, ref)));
    // One that is made from the remote's branch of that name, or from the session's own commits, is the old one again.
    if (!creation || creation.message.endsWith(`/${record.branch}`)) return [];
    const [inherited, landed] = [creation.commit, store.refs().defaultTips[0]?.tip].map((commit) =>
      store.committedText(layout.session(record.id), commit),
    );
    return inherited === undefined || landed !== undefined ? record : [];
  });
}

export function leaveReusedBranches(
  scope: Locked<RepositoryScope>,
  records: readonly SessionRecord[] = scope.journal.live(),
): void {
  for (const record of onReusedNames(scope, records)) {
    scope.journal.save({ ...record, branch: null, worktree: "", formerBranch: record.branch ?? undefined });
  }
}

function logOf({ commonDir }: Repository, ref: string): string {
  return join(commonDir, "logs", ref);
}

/** Mostly the files show that a branch is older than the record, and then git need not be asked. */
function mayBeNewer(repository: Repository, ref: string, { time }: SavedAt): boolean {
  const log = logOf(repository, ref);
  const writtenAt = changedAt(log) ?? changedAt(join(repository.commonDir, "reftable/tables.list"));
  // A commit also writes to the log, but only a branch that is made anew gets a new file.
  return writtenAt !== undefined && writtenAt > time && (createdAt(log) ?? writtenAt) >= time;
}

/** The first entry of a branch's reflog, if the branch was created after the record was saved. */
function creationSince(
  { time: since, isExact }: SavedAt,
  log: readonly ReflogEntry[],
  writtenAt = Infinity,
): ReflogEntry | undefined {
  const first = log.at(-1);
  if (!first?.message.startsWith("branch: Created")) return undefined;
  // A reflog counts whole seconds. Within one, the file's own time tells, while the creation is all that it holds.
  const second = Math.floor(since / 1000);
  const isOnlyEntry = isExact && log.length === 1 && writtenAt < (first.time + 2) * 1000;
  const isLater = first.time > second || (first.time === second && isOnlyEntry);
  return isLater && first.time * 1000 <= Date.now() ? first : undefined;
}
