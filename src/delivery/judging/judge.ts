import { attempt } from "../../errors.js";
import type { PullRequest } from "../../forge/gh.js";
import type { Commit } from "../../git/history/commit-graph.js";
import { findMovedWorktree } from "../../git/moved-worktrees.js";
import { readBlobs, readFileAt } from "../../git/objects.js";
import { localBranch, resolveCommit } from "../../git/refs.js";
import type { Worktree } from "../../git/repository.js";
import { sameText } from "../../markdown/lines.js";
import { isEmptySession, type Session } from "../../model/session/session.js";
import { deletesOnPurpose } from "../../project/deletions.js";
import { placeOf } from "../../project/places.js";
import { newRecord } from "../../project/records.js";
import { readSessionFile } from "../../project/session-files.js";
import { isAt, type SessionRecord } from "../../store/journal.js";
import type { MergeEvidence } from "./merged.js";
import { routeOfWork } from "./route.js";
import type { GitSnapshot, Tip } from "./snapshot.js";
import { branchOf, isOwnTip, type SessionToJudge } from "./subjects.js";
import { type DeliveryFacts, type DeliveryVerdict, judgeDelivery } from "./verdict.js";
import { isOnMainline, shareOf } from "./work.js";

export interface JudgedSession extends SessionToJudge, DeliveryVerdict {
  id: string;
  facts: DeliveryFacts;
  /** The tips that hold all of it. */
  carriers: Tip[];
  /** The live branches that it belongs to, best first. Never the default branch. */
  belongsTo: string[];
  /** Branches that carry some of its work, or that share it with another: too doubtful to act on. */
  mayBelongTo: string[];
  home: Worktree | undefined;
}

export interface DeliveryContext {
  snapshot: GitSnapshot;
  evidence: MergeEvidence;
  worktrees: readonly Worktree[];
  /** What gh has just said of the branch that is checked out here. */
  pullRequest: PullRequest | undefined;
}

/** The branch that the session was meant for, and those that it has been rescued to. */
export function targetsOf({ session, record }: SessionToJudge): string[] {
  return [...(session.marker.target ? [session.marker.target] : []), ...(record?.rescuedTo ?? [])];
}

export function judge(context: DeliveryContext, subject: SessionToJudge): JudgedSession {
  const { snapshot, evidence, worktrees } = context;
  const { session, record } = subject;
  const { tips, refs, unlanded, mainline, scope } = snapshot;
  const name = branchOf(subject);
  const targets = targetsOf(subject);
  const isHome = (tip: Tip) => isOwnTip(tip, subject) || targets.includes(tip.branch?.name ?? "");
  const carriers = tips.filter(({ commit }) => snapshot.holdsAt(commit, session));
  const workLanded = hasWorkLanded(context, subject);
  const byForge = forgeVerdict(context, subject, carriers);
  const home = record && worktrees.find((worktree) => isAt(record, placeOf(scope, worktree)));
  const hasMerged = (tip: Tip) => {
    // That HEAD is no branch with a pull request: jj or GitButler moves it from one piece of work to the next.
    if (home?.managedBy && isOwnTip(tip, subject)) return false;
    const asked = isOwnTip(tip, subject) || tip.branch?.name === session.marker.target ? byForge : undefined;
    return asked ?? evidence.hasMerged(tip, subject, isHome(tip), workLanded && isOwnTip(tip, subject));
  };

  const ownTips = tips.filter((tip) => isOwnTip(tip, subject));
  const ownTip = ownTips.find(({ branch }) => !branch?.remote);
  const isOnDefault = name !== undefined && name === refs.defaultBranch;
  const fate = ownTip ? (hasMerged(ownTip) ? "merged" : "live") : home || isOnDefault ? "live" : "gone";
  const isDeletedIn = (commits: readonly Commit[]) =>
    deletesOnPurpose((blobs) => readBlobs(scope.repository.git, blobs), commits, session.id, scope.layout);
  const wasWithdrawnFrom = ({ commit }: Tip) =>
    !snapshot.sessionsBeyond(commit).includes(session.id) && isDeletedIn(unlanded.ancestry(commit));
  const isHeld = snapshot.defaultCommits.some((commit) => snapshot.holdsAt(commit, session));
  const isRemoved = isDeletedIn(mainline.commits) && !snapshot.textAt(snapshot.defaultCommits[0] ?? "", session.id);
  const live = carriers.filter((tip) => !hasMerged(tip));
  const route = routeOfWork(snapshot, subject, live, hasMerged);
  // git cannot see what such a tool holds on no branch, so a session is in its hands until a branch has it.
  const isWithTool = () =>
    !isHeld && live.length === 0 && (carriers.length === 0 || isInWorkTree(snapshot, session, home));
  const history = [
    ...mainline.commits,
    ...[...carriers, ...ownTips].flatMap(({ commit }) => unlanded.ancestry(commit)),
  ];

  const facts: DeliveryFacts = {
    state: session.marker.state,
    empty: isEmptySession(session),
    onDefault: isHeld ? "held" : isRemoved ? "removed" : "absent",
    withdrawn: tips.filter(isHome).some(wasWithdrawnFrom),
    historyComplete: !snapshot.isCutShort(history) && !snapshot.hasUnreadCopy(session.id),
    carriers: carriers.map((tip) => ({
      name: tip.label,
      pushed: tip.branch?.remote !== undefined,
      merged: hasMerged(tip),
    })),
    branch: { name: name ?? record?.formerBranch, fate },
    worktree: home?.managedBy
      ? isWithTool()
        ? "waiting"
        : "clean"
      : worktreeFate(context, subject, home, ownTip?.commit ?? localBranch(refs, name)?.tip),
    managedBy: home?.managedBy,
    workTravelsOn: route.travelsOn,
    movedWorktree: record && !home ? findMovedWorktree(scope.repository, worktrees, record.worktree) : undefined,
  };
  const isLive = (branch: string) => {
    const named = tips.filter((tip) => tip.branch?.name === branch);
    const tip = named.find((one) => !one.branch?.remote) ?? named[0];
    return tip !== undefined && !hasMerged(tip);
  };
  const candidates = [...route.targets, route.travelsOn, ...(record?.rescuedTo ?? []), name];
  const belongsTo = [...new Set(candidates.filter((branch) => branch !== undefined))].filter(isLive);
  return {
    id: session.id,
    ...subject,
    ...judgeDelivery(facts),
    facts,
    carriers,
    home,
    belongsTo,
    mayBelongTo: route.doubtful.filter((branch) => !belongsTo.includes(branch)),
  };
}

/** On the default branch in some form, or on another branch that has merged. */
function hasWorkLanded({ snapshot, evidence }: DeliveryContext, subject: SessionToJudge): boolean {
  const work = subject.record?.work;
  if (!work) return false;
  const tookItAlong = (tip: Tip) =>
    !isOwnTip(tip, subject) &&
    evidence.hasMerged(tip, subject, false, false) &&
    shareOf(snapshot, work, snapshot.unlanded.ancestry(tip.commit)) === "all";
  return isOnMainline(snapshot, work) || snapshot.tips.some(tookItAlong);
}

function worktreeFate(
  context: DeliveryContext,
  { record, session }: SessionToJudge,
  home: Worktree | undefined,
  tip: string | undefined,
): DeliveryFacts["worktree"] {
  const { snapshot, worktrees } = context;
  if (!record) return "gone";
  if (!home && !worktrees.some((worktree) => placeOf(snapshot.scope, worktree).worktree === record.worktree))
    return "gone";
  if (tip && sameText(snapshot.textAt(tip, session.id), session.text)) return "clean";
  // An open session is written to its file again by the next command, whatever became of an earlier commit.
  if (home && record.state === "open") return "waiting";
  // After `reset --soft` the commit is gone and the file is still there to be committed again.
  return !record.committed || isInWorkTree(snapshot, session, home) ? "waiting" : "clean";
}

function isInWorkTree({ scope }: GitSnapshot, session: Session, home: Worktree | undefined): boolean {
  if (!home || home.operation) return false;
  // What is wrong with a file that cannot be read has been reported already.
  return sameText(attempt(() => readSessionFile(scope, session.id, home)).value, session.text);
}

/** Whether the session's pull request has merged without it. Undefined when gh has not said. */
function forgeVerdict(
  { snapshot, pullRequest }: DeliveryContext,
  subject: SessionToJudge,
  carriers: readonly Tip[],
): boolean | undefined {
  const { repository } = snapshot.scope;
  const fresh = branchOf(subject) === repository.branch ? pullRequest : undefined;
  if (fresh?.state === "open") return false;
  const known = fresh ?? subject.record?.pullRequest;
  if (known?.state !== "merged") return undefined;
  const head = known.headCommit && resolveCommit(repository.git, known.headCommit);
  // If the pull request had it, the default branch has it too, and we have only not fetched.
  const hadIt = head
    ? snapshot.holds(readFileAt(repository.git, head, subject.session.path), subject.session)
    : carriers.some(({ branch }) => branch?.remote);
  return hadIt ? undefined : true;
}

/** A session that was found only in commits gets its first record, which has no worktree. */
export function recordOf(judged: JudgedSession, snapshot: GitSnapshot): SessionRecord {
  const { id, session, record } = judged;
  const opening = {
    id,
    branch: branchOf(judged) ?? null,
    worktree: "",
    openedAt: session.marker.started_at,
    base: null,
  };
  return record ?? newRecord(opening, session, snapshot.defaultCommits[0]);
}
