import { MemnyxError } from "../../errors.js";
import type { RefUpdate } from "../../git/push.js";
import { type Branch, localBranch, type Refs } from "../../git/refs.js";
import { type Locked, type RepositoryScope, withScopeLock } from "../../project/scope.js";
import { carry } from "../carry.js";
import { destinationOn } from "../commit-memory.js";
import { rescueCommand, unpushedWarning } from "../judging/advice.js";
import { type JudgedSession, targetsOf } from "../judging/judge.js";
import type { GitSnapshot } from "../judging/snapshot.js";
import { branchOf } from "../judging/subjects.js";
import { type Survey, survey } from "../judging/survey.js";
import { shareOf } from "../judging/work.js";
import { HOOK_WAIT_MS } from "./outcome.js";

export interface PushVerdict {
  lines: string[];
  /** A pushed branch has a new commit, which this push cannot carry. */
  rescued: boolean;
  /** Memory that belongs in this push is not in it. */
  isMissingMemory: boolean;
}

/** Judges these sessions as they will stand after the push, and rescues what a pushed branch lacks. */
export function verifyPush(
  scope: RepositoryScope,
  remote: string,
  updates: RefUpdate[],
  ids: ReadonlySet<string>,
): Promise<PushVerdict> {
  const verify = async (scope: Locked<RepositoryScope>) => {
    const refs = scope.store.refs();
    const found = await survey(scope, { only: ({ id }) => ids.has(id), supposing: afterPush(refs, remote, updates) });
    const verdict: PushVerdict = { lines: [], rescued: false, isMissingMemory: false };
    for (const judged of found.sessions.filter(
      ({ delivery }) => !["landed", "abandoned", "empty"].includes(delivery),
    )) {
      for (const update of updates) {
        const finding = await verifyOne({ scope, found, refs }, judged, update);
        if (finding && !verdict.lines.includes(finding.line)) verdict.lines.push(finding.line);
        verdict.rescued ||= finding?.kind === "rescued";
        verdict.isMissingMemory ||= finding?.kind === "missing";
      }
    }
    return verdict;
  };
  return withScopeLock(scope, verify, HOOK_WAIT_MS);
}

function afterPush(refs: Refs, remote: string, updates: RefUpdate[]): Refs {
  const pushed = updates.map(({ branch = "", commit }): Branch => {
    return { ref: `refs/remotes/${remote}/${branch}`, name: branch, remote, tip: commit, upstream: undefined };
  });
  const updated = (branches: Branch[], additions: Branch[]) => [
    ...branches.map((branch) => additions.find(({ ref }) => ref === branch.ref) ?? branch),
    ...additions.filter(({ ref }) => !branches.some((branch) => branch.ref === ref)),
  ];
  const pushedDefault = pushed.filter(({ name }) => name === refs.defaultBranch);
  return { ...refs, branches: updated(refs.branches, pushed), defaultTips: updated(refs.defaultTips, pushedDefault) };
}

interface PushContext {
  scope: Locked<RepositoryScope>;
  found: Survey;
  /** As they are before the push. */
  refs: Refs;
}

interface PushFinding {
  kind: "rescued" | "missing" | "warning";
  line: string;
}

async function verifyOne(
  context: PushContext,
  judged: JudgedSession,
  update: RefUpdate,
): Promise<PushFinding | undefined> {
  const { session, record, belongsTo, mayBelongTo, delivery } = judged;
  const isNamed = (name: string | undefined) =>
    name !== undefined && (name === update.branch || name === update.source);
  const isCarried = context.found.snapshot.holdsAt(update.commit, session);
  if (!isCarried && session.marker.state === "open") {
    return isNamed(branchOf(judged)) || belongsTo.some(isNamed)
      ? { kind: "missing", line: unpushedWarning(session.id, session.entries.length) }
      : undefined;
  }
  const isHeadedThere = belongsTo.some(isNamed) && hasEvidence(context.found.snapshot, judged, update);
  if (!isCarried && isHeadedThere) return rescueOnto(context, judged, update);
  if (!isCarried && mayBelongTo.some(isNamed)) {
    const command = rescueCommand(session.id, update.source ?? update.branch);
    return {
      kind: "warning",
      line: `${update.branch} has work of ${session.id} without its memory. If it belongs there, run ${command}.`,
    };
  }
  if (delivery !== "stranded" || !(isCarried || isNamed(branchOf(judged)))) return undefined;
  if (record) context.scope.journal.save({ ...record, announced: true });
  return { kind: "missing", line: `${session.id} is stranded: ${judged.reason}. Run ${rescueCommand(session.id)}.` };
}

/** A hook commits to a branch only if someone has chosen it for the session, or it carries the session's work. */
function hasEvidence(snapshot: GitSnapshot, judged: JudgedSession, { source, branch, commit }: RefUpdate): boolean {
  const chosen = targetsOf(judged).filter((name) => judged.belongsTo.includes(name));
  if (chosen.some((name) => name === source || name === branch)) return true;
  const isOwnBranch = source !== undefined && source === branchOf(judged);
  const work = judged.record?.work;
  if (!work?.patches.length) return isOwnBranch;
  const commits = snapshot.unlanded.ancestry(commit);
  // On its own branch the work may have been amended or squashed since, which changes its patch ids.
  const isReworked =
    isOwnBranch && commits.some((one) => snapshot.codePaths(one).some((path) => work.paths.includes(path)));
  return isReworked || shareOf(snapshot, work, commits) !== "none";
}

async function rescueOnto(
  { scope, found, refs }: PushContext,
  judged: JudgedSession,
  update: RefUpdate,
): Promise<PushFinding | undefined> {
  const { journal } = scope;
  const { id } = judged.session;
  const onto = update.source === refs.defaultBranch ? undefined : update.source;
  const missing = (why: string): PushFinding => ({
    kind: "missing",
    line: `${id} belongs on ${update.branch}, and is not in this push${why}. Run ${rescueCommand(id, onto ?? update.branch)}, then push that branch.`,
  });
  const stopped = judged.record?.stoppedPushes ?? [];
  if (scope.config.prePush === "warn" || stopped.includes(update.remoteRef)) return missing("");
  if (onto === undefined || localBranch(refs, onto)?.tip !== update.commit)
    return missing(", which is not of a work branch's tip");
  try {
    // Read again for each session: the last one may have moved this branch.
    const destination = destinationOn(scope, scope.store.refs(), found.worktrees, onto);
    const { commit, warning } = await carry(scope, found, { ...judged, record: journal.get(id) }, destination);
    const record = journal.get(id);
    if (!(commit || warning) || !record) return undefined;
    journal.save({ ...record, stoppedPushes: [...stopped, update.remoteRef] });
    if (!commit) return { kind: "missing", line: `${onto} lacks the memory of ${id}. ${warning}` };
    return {
      kind: "rescued",
      line: `${onto} lacked the memory of ${id}, so it was cherry-picked there as ${commit.slice(0, 10)}.`,
    };
  } catch (error) {
    if (error instanceof MemnyxError) return missing(`. ${error.message.replace(/\.$/, "")}`);
    throw error;
  }
}
