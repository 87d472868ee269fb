import type { PullRequest } from "../../forge/gh.js";
import { isAncestor } from "../../git/history/commits.js";
import type { Refs } from "../../git/refs.js";
import { sameText } from "../../markdown/lines.js";
import type { Locked, RepositoryScope } from "../../project/scope.js";
import type { SessionRecord } from "../../store/journal.js";
import { readHint, writeHint } from "../../store/state.js";
import type { JudgedSession } from "./judge.js";
import type { GitSnapshot } from "./snapshot.js";

/** Keeps what a survey has learned. A session that is done with moves to the closed shelf, where it costs nothing. */
export function recordVerdicts(
  { journal, repository }: Locked<RepositoryScope>,
  snapshot: GitSnapshot,
  sessions: JudgedSession[],
  pullRequest: PullRequest | undefined,
): JudgedSession[] {
  return sessions.map((judged) => {
    const { record, carriers, session } = judged;
    if (!record) return judged;
    const asked = record.branch === repository.branch ? pullRequest : undefined;
    const next: SessionRecord = {
      ...record,
      committed:
        record.committed || carriers.some(({ commit }) => sameText(snapshot.textAt(commit, session.id), session.text)),
      announced: judged.delivery === "stranded" ? record.announced : undefined,
      pullRequest: asked
        ? { number: asked.number, state: asked.state, headCommit: asked.headCommit ?? null }
        : record.pullRequest,
      closedAs: closingOf(snapshot, judged, record),
    };
    return JSON.stringify(next) === JSON.stringify(record) ? judged : { ...judged, record: journal.save(next) };
  });
}

function closingOf(
  snapshot: GitSnapshot,
  { delivery, facts, home, session }: JudgedSession,
  record: SessionRecord,
): SessionRecord["closedAs"] {
  if (delivery === "abandoned")
    return facts.withdrawn || record.parked || facts.worktree !== "waiting" ? "abandoned" : undefined;
  if (delivery === "empty")
    return !home && (facts.branch.fate === "gone" || facts.worktree === "gone") ? "empty" : undefined;
  if (delivery !== "landed" || (home && record.state === "open" && facts.onDefault === "held")) return undefined;
  // The first default tip is the remote's. What only the local one has, a reset can still take away.
  const isOnRemote = facts.onDefault === "removed" || snapshot.holdsAt(snapshot.defaultCommits[0] ?? "", session);
  return isOnRemote ? "landed" : undefined;
}

/** After a reset or a forced push of the default branch, what had landed may be gone: those sessions are judged anew. */
export function reopenIfRewritten(
  { repository, journal, stateDir }: Locked<RepositoryScope>,
  refs: Refs,
  landed: ReadonlySet<string>,
): void {
  const tip = refs.defaultTips[0]?.tip;
  const lastSeen = readHint(stateDir, "default-tip");
  if (!tip || tip === lastSeen) return;
  if (lastSeen && !isAncestor(repository.git, lastSeen, tip)) {
    const vanished = journal.closed().filter(({ id, closedAs }) => closedAs === "landed" && !landed.has(id));
    for (const record of vanished) journal.save({ ...record, closedAs: undefined });
  }
  journal.applyInGitDir(() => writeHint(stateDir, "default-tip", tip));
}
