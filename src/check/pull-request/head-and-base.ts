import type { Config } from "../../config/config.js";
import { MemnyxError } from "../../errors.js";
import { type CiPullRequest, FULL_HISTORY } from "../../forge/ci.js";
import type { HistoryReader } from "../../git/reader/reader.js";
import { displayName, type Refs } from "../../git/refs.js";
import { shallowCommits } from "../../git/shallow.js";
import type { Layout } from "../../model/layout.js";
import type { Journal } from "../../store/journal.js";

/** What a check works with. */
export interface CheckContext {
  reader: HistoryReader;
  refs: Refs;
  config: Config;
  layout: Layout;
  journal: Journal;
  ci: CiPullRequest | undefined;
}

export interface BranchTip {
  /** Undefined when this clone lacks it. */
  commit: string | undefined;
  branch: string | undefined;
  /** For messages, and for commands that the author runs in their own clone. */
  name: string;
}

/** The two sides of the pull request. */
export interface HeadAndBase {
  head: BranchTip;
  base: BranchTip;
  /** False when only the commit at which the head left the base is at hand. */
  baseIsTip: boolean;
  /** The merge of the two that CI made, if this clone has it. */
  testMerge: string | undefined;
}

/** From the flags, else from the CI's environment, else HEAD against the default branch. */
export async function findSides(
  setting: CheckContext,
  given: { base?: string | undefined; head?: string | undefined },
): Promise<HeadAndBase> {
  const { reader, ci } = setting;
  const testMerge = ci?.testMerge && (await reader.resolve(ci.testMerge));
  const [merged] = testMerge ? await reader.headers([testMerge]) : [];
  const [mergedBase, mergedHead] = merged?.parents ?? [];
  const head = await headSide(setting, given.head, mergedHead);
  return {
    head,
    testMerge,
    ...(given.base === undefined && ci
      ? await baseInCi(setting, ci, head, mergedBase)
      : { base: await baseSide(setting, given.base), baseIsTip: true }),
  };
}

export function historyHint({ ci, reader }: CheckContext): string {
  if (ci) return FULL_HISTORY[ci.system];
  const isShallow = shallowCommits(reader.commonDir).size > 0;
  const fetch = isShallow ? "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'" : "git fetch";
  return `Run \`${fetch}\`, or name the base with --base. In CI, check out all history (fetch-depth: 0, GIT_DEPTH: 0).`;
}

async function headSide(
  setting: CheckContext,
  given: string | undefined,
  mergedHead: string | undefined,
): Promise<BranchTip> {
  const { reader, ci } = setting;
  if (given !== undefined || !ci) {
    const side = await namedSide(setting, "--head", given ?? "HEAD");
    return { ...side, branch: side.branch ?? ci?.headBranch };
  }
  // With no word of the head, it is what was checked out in place of the test merge. Other events check out the base.
  const name = ci.headCommit ?? mergedHead ?? (ci.testMerge && "HEAD");
  const commit = name === undefined ? undefined : await reader.resolve(name);
  return { commit, branch: ci.headBranch, name: ci.headBranch ?? "HEAD" };
}

async function baseSide(setting: CheckContext, given: string | undefined): Promise<BranchTip> {
  if (given !== undefined) return namedSide(setting, "--base", given);
  const [tip] = setting.refs.defaultTips;
  return { commit: tip?.tip, branch: tip?.name, name: tip ? displayName(tip) : "the default branch" };
}

async function namedSide(setting: CheckContext, flag: string, name: string): Promise<BranchTip> {
  const { reader, refs } = setting;
  const commit = await reader.resolve(name);
  if (commit === undefined && name === "HEAD") {
    throw new MemnyxError(
      "no-commits",
      "This branch has no commits yet.",
      "Make the first commit, then run this again.",
    );
  }
  if (commit === undefined) {
    const hint = `Correct the name, or fetch it. ${shallowCommits(reader.commonDir).size > 0 ? historyHint(setting) : ""}`;
    throw new MemnyxError("cannot-tell", `${flag} "${name}" is no commit that this clone has.`, hint.trim());
  }
  const named = refs.branches.find((branch) => branch.ref === name || displayName(branch) === name)?.name;
  return { commit, branch: name === "HEAD" ? reader.branch : named, name };
}

async function baseInCi(
  { reader, refs }: CheckContext,
  ci: CiPullRequest,
  head: BranchTip,
  mergedBase: string | undefined,
): Promise<Pick<HeadAndBase, "base" | "baseIsTip">> {
  const named = { branch: ci.baseBranch, name: ci.baseBranch ? `origin/${ci.baseBranch}` : "the base" };
  const tip = refs.branches.find(({ name, remote }) => name === ci.baseBranch && remote === ci.baseRemote)?.tip;
  const told = mergedBase ?? ci.baseCommit;
  const known = told === undefined ? undefined : await reader.resolve(told);
  // A runner that keeps its folder may have an old tip. One that has merged the head already would leave nothing to check.
  const isUsable = async (commit: string, since: string) =>
    commit === since ||
    ((await reader.isAncestor(since, commit)) && !(head.commit && (await reader.isAncestor(head.commit, commit))));
  if (tip && (known === undefined || (await isUsable(tip, known)))) {
    return { base: { ...named, commit: tip }, baseIsTip: true };
  }
  return { base: { ...named, commit: known }, baseIsTip: mergedBase !== undefined || ci.baseCommitIsTip };
}
