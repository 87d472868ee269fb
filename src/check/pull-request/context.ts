import { join } from "node:path";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import type { CiPullRequest } from "../../forge/ci.js";
import { displayName } from "../../git/refs.js";
import { isShallow } from "../../git/shallow.js";
import { isFolder } from "../../store/files.js";
import { type CheckedClone, historyHint, openClone } from "./clone.js";

export interface BranchTip {
  /** Undefined when this clone lacks it. */
  commit: string | undefined;
  branch: string | undefined;
  /** For messages, and for commands that the author runs in their own clone. */
  name: string;
}

/** The clone, and the pull request's head and base in it. */
export interface CheckContext extends CheckedClone {
  head: BranchTip;
  base: BranchTip;
  /** False when the clone has only the commit at which the head left the base. */
  baseIsTip: boolean;
  /** The merge of the two that CI made, if this clone has it. */
  testMerge: string | undefined;
}

/** Takes the head and base from the flags, else from the CI's environment, else HEAD and the default branch. */
export async function openContext(
  env: Env,
  given: { base?: string | undefined; head?: string | undefined },
): Promise<CheckContext> {
  const clone = await openClone(env);
  const { reader, ci, layout } = clone;
  const testMerge = ci?.testMerge && (await reader.resolve(ci.testMerge));
  const [merged] = testMerge ? await reader.headers([testMerge]) : [];
  const [mergedBase, mergedHead] = merged?.parents ?? [];
  const head = await findHead(clone, given.head, mergedHead);
  const { base, baseIsTip } =
    given.base === undefined && ci
      ? await baseInCi(clone, ci, head, mergedBase)
      : { base: await findBase(clone, given.base), baseIsTip: true };
  const context = { ...clone, head, base, baseIsTip, testMerge };

  if (isFolder(join(reader.root, layout.dir))) return context;
  // A sparse checkout may leave the memory folder out, and a pull request may delete it.
  for (const commit of [head.commit, base.commit, testMerge]) {
    if (commit && (await reader.diff(undefined, commit, layout.dir)).length > 0) return context;
  }
  const message = `This repository has not opted in to memnyx: neither side has ${layout.dir}/.`;
  throw new MemnyxError("not-opted-in", message, "Run memnyx's `init`, and commit what it writes.");
}

async function findHead(
  clone: CheckedClone,
  given: string | undefined,
  mergedHead: string | undefined,
): Promise<BranchTip> {
  const { reader, ci } = clone;
  if (given !== undefined || !ci) {
    const tip = await namedTip(clone, "--head", given ?? "HEAD");
    return { ...tip, branch: tip.branch ?? ci?.headBranch };
  }
  // If CI does not name the head's commit, use the checked-out one, but only in a pull request's own run.
  // Other events check out the base.
  const name = ci.headCommit ?? mergedHead ?? (ci.testMerge && "HEAD");
  const commit = name === undefined ? undefined : await reader.resolve(name);
  return { commit, branch: ci.headBranch, name: ci.headBranch ?? "HEAD" };
}

async function findBase(clone: CheckedClone, given: string | undefined): Promise<BranchTip> {
  if (given !== undefined) return namedTip(clone, "--base", given);
  const [tip] = clone.refs.defaultTips;
  return { commit: tip?.tip, branch: tip?.name, name: tip ? displayName(tip) : "the default branch" };
}

async function namedTip(clone: CheckedClone, flag: string, name: string): Promise<BranchTip> {
  const { reader, refs } = clone;
  const commit = await reader.resolve(name);
  if (commit === undefined && name === "HEAD") {
    const hint = "Make the first commit, then run this again.";
    throw new MemnyxError("no-commits", "This branch has no commits yet.", hint);
  }
  if (commit === undefined) {
    const hint = `Correct the name, or fetch it. ${isShallow(clone.reader) ? historyHint(clone) : ""}`;
    throw new MemnyxError("cannot-tell", `${flag} "${name}" is no commit that this clone has.`, hint.trim());
  }
  const named = refs.branches.find((branch) => branch.ref === name || displayName(branch) === name)?.name;
  return { commit, branch: name === "HEAD" ? reader.branch : named, name };
}

async function baseInCi(
  { reader, refs }: CheckedClone,
  ci: CiPullRequest,
  head: BranchTip,
  mergedBase: string | undefined,
): Promise<Pick<CheckContext, "base" | "baseIsTip">> {
  const named = { branch: ci.baseBranch, name: ci.baseBranch ? `origin/${ci.baseBranch}` : "the base" };
  const tip = refs.branches.find(({ name, remote }) => name === ci.baseBranch && remote === ci.baseRemote)?.tip;
  const told = mergedBase ?? ci.baseCommit;
  const known = told === undefined ? undefined : await reader.resolve(told);
  // A runner that keeps its folder may have an outdated tip. A tip that has merged the head would leave nothing to check.
  const isUsable = async (commit: string, since: string) =>
    commit === since ||
    ((await reader.isAncestor(since, commit)) && !(head.commit && (await reader.isAncestor(head.commit, commit))));
  if (tip && (known === undefined || (await isUsable(tip, known)))) {
    return { base: { ...named, commit: tip }, baseIsTip: true };
  }
  return { base: { ...named, commit: known }, baseIsTip: mergedBase !== undefined || ci.baseCommitIsTip };
}
