import { callerFrom } from "../agents/caller.js";
import { isRunning } from "../agents/runs.js";
import { transportOf } from "../delivery/transport.js";
import type { Env } from "../env.js";
import { describeFiles } from "../git/work-tree.js";
import { sameText } from "../markdown/lines.js";
import { findSecrets, requireNoSecret } from "../model/secrets.js";
import type { Anchor } from "../model/session/anchor.js";
import type { Session } from "../model/session/session.js";
import { setAnchor } from "../model/session/session-edits.js";
import { codeHistoryOf } from "../project/history/code-history.js";
import { openScope } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { type Locked, type Scope, withScopeLock } from "../project/scope.js";
import { currentOrNew, findCurrent, saveCurrent } from "../sessions/current.js";
import { delayWarnings, type JournaledSession } from "../sessions/save.js";
import type { SessionRecord } from "../store/journal.js";
import { count } from "../text/display.js";
import { today } from "../text/time.js";

export interface CheckpointOptions extends SessionOptions {
  /** The next step. Without it, the last one given stands. */
  next?: string | undefined;
  /** What someone who resumes must know. Without it, the last list given stands. */
  context?: readonly string[] | undefined;
  /** The state of the tests. */
  tests?: string | undefined;
  /** Also commit the open session. */
  commit?: boolean | undefined;
  /** Asked for by an agent's hook, not by someone: it opens no session. */
  automatic?: boolean | undefined;
}

export interface CheckpointResult {
  /** Null when an automatic checkpoint found no open session. */
  session: string | null;
  path: string | null;
  commit: string | null;
  warnings: string[];
}

// An agent gives its exit hook about a second.
const AUTOMATIC_WAIT_MS = 500;

/** Saves the replay anchor of the current session. */
export async function checkpoint(env: Env, options: CheckpointOptions = {}): Promise<CheckpointResult> {
  const scope = await openScope(env, options);
  await requireNoSecret(
    [options.next, options.tests, ...(options.context ?? [])].join("\n"),
    scope.config.secrets.allow,
  );
  const accepts = (record: SessionRecord) => !options.automatic || scope.store.ownership.mayResume(record);
  const gitState = await readGitState(scope);
  const save = async (scope: Locked): Promise<CheckpointResult> => {
    const found = await findCurrent(scope, options.session, { accepts });
    if (!found.found && options.automatic) return { session: null, path: null, commit: null, warnings: [] };
    const current = currentOrNew(scope, found);
    if (options.automatic && isBestLeftAlone(scope, current))
      return { session: current.session.id, path: current.session.path, commit: null, warnings: [] };
    const anchored = setAnchor(current.session, { ...workState(current.session, options), ...gitState });
    const saved = saveCurrent(scope, { ...current, session: anchored });
    const command = "git memnyx checkpoint --commit";
    const { commit, warnings = [] } = options.commit
      ? await transportOf(scope).commit(scope, saved, "checkpoint", command)
      : {};
    return {
      session: saved.session.id,
      path: saved.session.path,
      commit: commit || null,
      warnings: [
        ...current.warnings,
        ...warnings,
        ...scope.journal.warnings(),
        ...(commit ? [] : delayWarnings(scope, saved.record)),
      ],
    };
  };
  return withScopeLock(scope, save, options.automatic ? AUTOMATIC_WAIT_MS : undefined);
}

/** A hook has only git's state to add, and the next brief reads that from the work tree anyway. */
function isBestLeftAlone({ env, stateDir, store, here }: Scope, { record, session }: JournaledSession): boolean {
  const caller = callerFrom(env.variables)?.sessionId ?? "";
  const isOthers = record.callers.some((other) => other !== caller && isRunning(stateDir, other));
  if (isOthers && !session.marker.agent_session_ids?.includes(caller)) return true;
  // A change to a file that was just committed would keep git from switching branches.
  return sameText(store.committedText(session.path, here.head), session.text);
}

type GitState = Pick<Anchor, "date" | "branch" | "lastCommit" | "uncommitted">;

async function readGitState(scope: Scope): Promise<GitState> {
  const { here, env, config } = scope;
  const { branch, lastCommit, uncommitted } = await codeHistoryOf(scope).position();
  const listed = uncommitted && describeFiles(uncommitted);
  const isClean = (await findSecrets(`${lastCommit}\n${listed}`, config.secrets.allow)).length === 0;
  return {
    date: today(env.now()),
    branch,
    lastCommit: isClean ? lastCommit : here.head?.slice(0, 12),
    uncommitted: isClean || !uncommitted?.length ? listed : count(uncommitted.length, "file"),
  };
}

function workState({ anchor, goal }: Session, options: CheckpointOptions): Omit<Anchor, keyof GitState> {
  return {
    task: goal?.split("\n")[0] ?? anchor?.task,
    next: options.next ?? anchor?.next,
    tests: options.tests ?? anchor?.tests,
    // The session's own questions are entries, and a copy here would outlive their removal.
    questions: anchor?.questions ?? [],
    context: [...(options.context ?? anchor?.context ?? [])],
  };
}
