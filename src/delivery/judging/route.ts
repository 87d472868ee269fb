import { localBranch, splitRef } from "../../git/refs.js";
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
  const { tips, unlanded, refs } = snapshot;
  const { target } = subject.session.marker;
  const work = subject.record?.work;
  const isPushed = live.some(({ branch }) => branch?.remote);
  // An upstream is only a guess at the target: a branch that is pushed under its own name has its own pull request.
  const upstream = localBranch(refs, branchOf(subject))?.upstream;
  const targets = target && !(isPushed && upstream && splitRef(upstream).name === target) ? [target] : [];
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
  const hasCopies = ({ tip }: (typeof carrying)[number]) =>
    shareOf(
      snapshot,
      work,
      unlanded.ancestry(tip.commit).filter((commit) => !originals.has(commit)),
    ) !== "none";
  const pushed = carrying.filter(({ tip }) => tip.branch?.remote);
  const contenders = pushed.length > 0 ? pushed : others.filter(hasCopies);
  const [only, ...more] = names(contenders);
  const isSure = more.length === 0 && contenders.some(({ tip, share }) => share === "all" && !isOwnTip(tip, subject));
  return { targets, travelsOn: isSure ? only : undefined, doubtful: names(others) };
}
