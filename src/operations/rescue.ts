import { carry } from "../delivery/carry.js";
import { destinationOn } from "../delivery/commit-memory.js";
import { unreachedTarget } from "../delivery/judging/advice.js";
import type { JudgedSession } from "../delivery/judging/judge.js";
import { branchOf } from "../delivery/judging/subjects.js";
import { type Survey, survey } from "../delivery/judging/survey.js";
import { VERDICTS } from "../delivery/judging/verdict.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { listRemotes, localBranch, splitRef } from "../git/refs.js";
import { gitFailure } from "../git/run.js";
import { openRepositoryScope } from "../project/open/repository.js";
import type { SessionOptions } from "../project/options.js";
import { type Locked, type RepositoryScope, requireShared, withScopeLock } from "../project/scope.js";
import { sessionNamed, unknownSession } from "../sessions/choose.js";
import { describeProblem } from "../sessions/notice.js";
import type { SessionRecord } from "../store/journal.js";
import { shellWord } from "../text/shell.js";

export interface RescueOptions extends SessionOptions {
  /** The branch to carry the memory to. Only this option reaches the default branch. */
  onto?: string | undefined;
  /** Push each branch that holds rescued memory. */
  push?: boolean | undefined;
}

export interface Rescued {
  id: string;
  from: string | null;
  onto: string;
  /** Null in a dry run, and where jj or GitButler makes the commits. */
  commit: string | null;
  entries: number;
}

export interface RescueResult {
  rescued: Rescued[];
  /** Sessions that needed nothing. */
  unchanged: { id: string; reason: string }[];
  /** Sessions that are still where they were. */
  failed: { id: string; message: string; hint: string }[];
  pushed: string[];
  warnings: string[];
}

/** Carries one session, or all that are stranded, to a live branch. It never switches branches. */
export async function rescue(env: Env, options: RescueOptions = {}): Promise<RescueResult> {
  const scope = await openRepositoryScope(env, { ...options, anywhere: true });
  requireShared(scope, "nothing can be stranded", "`git memnyx recall` reads it.");
  const { pullRequest } = scope.store.lookUpPullRequest();
  const result: RescueResult = { rescued: [], unchanged: [], failed: [], pushed: [], warnings: [] };
  const toPush = new Set<string>();

  await withScopeLock(scope, async (scope) => {
    const found = await survey(scope, { pullRequest });
    result.warnings.push(...found.problems.map(describeProblem));
    if (options.onto) destinationOn(scope, found.snapshot.refs, found.worktrees, options.onto);
    for (const judged of chooseSessions(scope, found, options, result)) {
      const { id } = judged.session;
      try {
        const onto = chooseBranch(judged, options.onto);
        const { rescued, warning } = onto ? await rescueOne(scope, found, judged, onto) : {};
        if (rescued) result.rescued.push(rescued);
        else result.unchanged.push({ id, reason: onto ? `${onto} has it already` : judged.reason });
        const holder = onto ?? earlierRescue(judged);
        // Until the other tool has committed, there is nothing to push.
        if (warning) result.warnings.push(warning);
        else if (holder) toPush.add(holder);
      } catch (error) {
        if (options.session || !(error instanceof MemnyxError)) throw error;
        result.failed.push({ id, message: error.message, hint: error.hint });
      }
    }
  });
  // Outside the lock, which the pre-push hook takes.
  for (const branch of options.push ? toPush : []) result.pushed.push(push(scope, branch));
  return result;
}

function chooseSessions(
  scope: RepositoryScope,
  { sessions, snapshot }: Survey,
  { session: wanted, push, onto }: RescueOptions,
  result: RescueResult,
): JudgedSession[] {
  if (!wanted) {
    const doubtful = sessions.filter(({ delivery }) => delivery === "unknown");
    result.warnings.push(...doubtful.map(({ session, reason }) => `${session.id} was left alone: ${reason}.`));
    const awaitsPush = (one: JudgedSession) => push && !onto && one.delivery === "committed" && earlierRescue(one);
    return sessions.filter((one) => one.delivery === "stranded" || awaitsPush(one));
  }
  const judged = sessionNamed(wanted, sessions);
  if (judged) return [judged];
  const { journal } = scope;
  const landed = [...snapshot.landed].map((id) => ({ id, closedAs: "landed" as const }));
  const done = sessionNamed<Pick<SessionRecord, "id" | "closedAs">>(wanted, [
    ...landed,
    ...journal.closed(),
    ...journal.openings(),
  ]);
  if (!done) throw unknownSession(wanted);
  const { delivery, reason } = VERDICTS[done.closedAs ?? "empty"];
  result.unchanged.push({ id: done.id, reason: delivery === "landed" ? "it has landed" : reason });
  return [];
}

/** The live branch that an earlier run carried it to. */
function earlierRescue({ record, belongsTo }: JudgedSession): string | undefined {
  return record?.rescuedTo?.find((name) => belongsTo.includes(name));
}

function chooseBranch(judged: JudgedSession, onto: string | undefined): string | undefined {
  const { delivery, session, belongsTo } = judged;
  if (delivery === "landed" || delivery === "abandoned" || delivery === "empty") return undefined;
  if (onto) return onto;
  if (delivery === "unknown") {
    throw new MemnyxError(
      "cannot-tell",
      `${session.id}: ${judged.reason}.`,
      "Run `git fetch --unshallow`, or name the branch with --onto.",
    );
  }
  if (delivery !== "stranded") return session.marker.state === "finalized" ? unreachedTarget(judged) : undefined;
  return belongsTo[0] ?? `memnyx/rescue-${session.id.replaceAll(/[^\p{L}\p{N}_-]+/gu, "-")}`;
}

async function rescueOne(
  scope: Locked<RepositoryScope>,
  found: Survey,
  judged: JudgedSession,
  onto: string,
): Promise<{ rescued?: Rescued; warning?: string | undefined }> {
  // Read again for each session: the last one may have moved this branch.
  const refs = scope.store.refs();
  const destination = destinationOn(
    scope,
    refs,
    found.worktrees,
    onto,
    refs.defaultTips[0]?.tip ?? scope.repository.head,
  );
  const { changed, commit = null, session, warning } = await carry(scope, found, judged, destination);
  if (!changed) return {};
  return {
    rescued: { id: session.id, from: branchOf(judged) ?? null, onto, commit, entries: session.entries.length },
    warning,
  };
}

function push(scope: RepositoryScope, branch: string): string {
  const { git } = scope.repository;
  const refs = scope.store.refs();
  const upstream = localBranch(refs, branch)?.upstream;
  const remote = (upstream && splitRef(upstream).remote) ?? refs.defaultTips[0]?.remote ?? listRemotes(git)[0];
  if (!remote)
    throw new MemnyxError(
      "git",
      `The memory is on ${branch}, and there is no remote to push it to.`,
      "Merge that branch here, or add a remote.",
    );

  const args = ["push", "--", remote, `refs/heads/${branch}:refs/heads/${branch}`];
  const pushed = scope.apply(() => git.attempt(args, { hooks: true }));
  if (!pushed || pushed.status === 0) return branch;
  const hint = `The memory is safe on ${branch}. Run \`git push ${shellWord(remote)} ${shellWord(branch)}\` to see more.`;
  throw new MemnyxError("git", gitFailure(args, pushed).message, hint);
}
