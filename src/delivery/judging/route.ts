import type { Commit } from "../../git/history/commit-graph.js";
import { hasPickedFromLine } from "../../git/history/commits.js";
import { localBranch, type Refs, splitRef } from "../../git/refs.js";
import { isMaintenanceBranch } from "../../model/naming.js";
import type { GitSnapshot, Tip } from "./snapshot.js";
import { branchOf, isOwnTip, type SessionToJudge } from "./subjects.js";
import { shareOf } from "./work.js";

export interface WorkRoute {
  targets: string[];
  travelsOn: string | undefined;
  doubtful: string[];
}

/** Where the session's work has gone without it. */
export function routeOfWork(
  snapshot: GitSnapshot,
  subject: SessionToJudge,
  live: readonly Tip[],
  hasMerged: (tip: Tip) => boolean,
): WorkRoute {
  const { tips, unlanded } = snapshot;

  const work = subject.record?.work;
  const isPushed = live.some(({ branch }) => branch?.remote);
  const hasOwnRemote = tips.some((tip) => tip.branch?.remote && isOwnTip(tip, subject));
  const aim = { ...subject.record, branch: branchOf(subject), target: subject.session.marker.target };
  const targets = trustedTargets(snapshot.refs, aim, hasOwnRemote);
  if (!work || live.some((tip) => !isOwnTip(tip, subject))) return { targets, travelsOn: undefined, doubtful: [] };

  const shares = tips.map((tip) => ({ tip, share: shareOf(snapshot, work, unlanded.ancestry(tip.commit)) }));
  const carrying = shares.filter(({ tip, share }) => tip.branch && share !== "none" && !hasMerged(tip));
  const names = (found: typeof carrying) => [...new Set(found.flatMap(({ tip }) => tip.branch?.name ?? []))];
  const others = carrying.filter(({ tip }) => !isOwnTip(tip, subject));
  const onTarget = names(others).find((branch) => targets.includes(branch));
  if (onTarget || isPushed) return { targets, travelsOn: onTarget, doubtful: [] };

  // A local branch with the very same commits is a backup or a stacked branch. One with copies is a choice.
  const originals = new Set(
    tips.filter((tip) => isOwnTip(tip, subject)).flatMap(({ commit }) => unlanded.ancestry(commit)),
  );
  const copiesOn = (tip: Tip) =>
    unlanded
      .ancestry(tip.commit)
      .filter((commit) => !originals.has(commit) && shareOf(snapshot, work, [commit]) !== "none");
  const pushed = carrying.filter(({ tip }) => tip.branch?.remote);
  const contenders = pushed.length > 0 ? pushed : others.filter(({ tip }) => copiesOn(tip).length > 0);

  const [only, ...more] = names(contenders);
  const isHeadedThere = ({ tip, share }: (typeof carrying)[number]) =>
    share === "all" && !isOwnTip(tip, subject) && !isBackport(snapshot, tip, copiesOn(tip), originals);
  const isSure = more.length === 0 && contenders.some(isHeadedThere);
  return { targets, travelsOn: isSure ? only : undefined, doubtful: names(others) };
}

/**
 * A target that nobody named may be only the upstream that the branch was cut from, as an earlier version recorded it.
 * It counts while nothing speaks against it: a branch that is pushed under its own name has its own pull request.
 */
export function trustedTargets(
  refs: Refs,
  { branch, target, targetWasNamed }: { branch?: string | null; target?: string | null; targetWasNamed?: boolean },
  hasOwnRemote: boolean,
): string[] {
  if (!target) return [];
  const upstream = localBranch(refs, branch)?.upstream;
  const isGuess = hasOwnRemote || (upstream !== undefined && splitRef(upstream).name === target);
  return targetWasNamed || !isGuess ? [target] : [];
}

/** A backport takes a copy of the code, and leaves the work itself to its own pull request. */
function isBackport(
  snapshot: GitSnapshot,
  tip: Tip,
  copies: readonly Commit[],
  originals: ReadonlySet<Commit>,
): boolean {
  const { tips, unlanded, scope } = snapshot;
  if (isMaintenanceBranch(tip.branch?.name)) return true;
  // A backport's own pull request has any name, and is cut from a maintenance branch that the work was not.
  const history = new Set(unlanded.ancestry(tip.commit).filter((commit) => !originals.has(commit)));
  const maintained = tips.filter(({ branch }) => isMaintenanceBranch(branch?.name));
  const isCutFromOne = maintained.some(({ commit }) => unlanded.ancestry(commit).some((one) => history.has(one)));
  const ids = copies.map(({ id }) => id);
  return isCutFromOne || hasPickedFromLine(scope.repository.git, ids);
}
