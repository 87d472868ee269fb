import { MemnyxError } from "../errors.js";
import { buildCommit } from "../git/commit.js";
import type { Refs } from "../git/refs.js";
import { requireHead, requireIdle } from "../git/repository.js";
import { listWorktrees } from "../git/worktrees.js";
import { sameText } from "../markdown/lines.js";
import { sessionSubject, sessionsMessage } from "../model/session/commit-message.js";
import { homeOf } from "../project/places.js";
import type { Locked, RepositoryScope } from "../project/scope.js";
import { type JournaledSession, requireNotStashed, saveSession } from "../sessions/save.js";
import type { SessionRecord } from "../store/journal.js";
import { advance, type Destination, destinationIn, destinationOn } from "./commit-memory.js";
import { companionsInWorkTree } from "./companions.js";
import { rescueCommand } from "./judging/advice.js";
import { leftToTool, writeForTool } from "./leave-commit.js";

/** A session's own branch, ready to be committed to. `command` is what to run again if it is not. */
export function ownDestination(
  scope: RepositoryScope,
  refs: Refs,
  record: SessionRecord,
  command: string,
): Destination {
  const home = homeOf(scope, record);
  if (home) {
    requireIdle(home, command);
    // jj needs no first commit, and nothing is built on this tip.
    return destinationIn(scope, home, home.managedBy ? (home.head ?? "") : requireHead(home));
  }
  if (record.branch !== null && refs.branches.some(({ name }) => name === record.branch)) {
    return destinationOn(scope, refs, listWorktrees(scope.repository), record.branch);
  }
  const hint = `${rescueCommand(record.id)} carries it to a live branch.`;
  throw new MemnyxError("no-session", `The branch of session ${record.id} is gone.`, hint);
}

export interface Committed {
  sessions: JournaledSession[];
  /** Undefined when there was nothing new to commit, or nothing may be committed here. */
  commit: string | undefined;
  /** Says so when the commit was left to another tool. */
  warnings?: string[];
}

/** Saves sessions and commits them, and nothing else, to their own branch. */
export async function commitSessions(
  scope: Locked<RepositoryScope>,
  destination: Destination,
  sessions: readonly JournaledSession[],
  verb: string,
): Promise<Committed> {
  for (const { record } of sessions) requireNotStashed(scope, record, destination.worktree);
  const { worktree, branch, tip } = destination;
  if (worktree?.managedBy) {
    const { managedBy } = worktree;
    const saved = sessions.map((tracked) => writeForTool(scope, worktree, tracked));
    const waiting = saved.filter(
      ({ session }) => !sameText(scope.store.committedText(session.path, tip), session.text),
    );
    const onto = branch === worktree.branch ? undefined : branch;
    return {
      sessions: saved,
      commit: undefined,
      warnings: waiting.map(({ session }) => leftToTool(managedBy, session.path, onto)),
    };
  }
  const files = new Map(sessions.map(({ session }) => [session.path, session.text]));
  for (const { session } of sessions) {
    for (const [path, text] of await companionsInWorkTree(scope, destination, session.path)) files.set(path, text);
  }
  const ids = sessions.map(({ session }) => session.id);
  const subject = sessionSubject(verb, ids[0] ?? "");
  // Built first, so that a missing identity or a failed signature leaves the session as it was.
  const built = scope.journal.applyInGitDir(() => ({
    commit: buildCommit(destination.git, tip, files, sessionsMessage(verb, ids), scope.config.commit),
  }));
  const saved = sessions.map((tracked) => saveSession(scope, tracked));
  if (!built) return { sessions: saved, commit: undefined };
  const { commit } = built;
  const edited = saved
    .filter(({ session }) => session.text !== files.get(session.path))
    .map(({ session }) => session.path);
  const working = new Map([...files, ...saved.map(({ session }) => [session.path, session.text] as const)]);
  if (commit) advance(scope, destination, commit, subject, { working, edited });

  return {
    sessions: saved.map(({ record, session }) => ({
      session,
      record: scope.journal.save({ ...record, committed: !edited.includes(session.path) }),
    })),
    commit: commit?.id,
  };
}
