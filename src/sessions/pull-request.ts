import { askForPullRequest, describeUnanswered, type PullRequest } from "../forge/gh.js";
import { isAncestor } from "../git/history/commits.js";
import { readReflogs, sinceBeginning } from "../git/history/reflog.js";
import { localBranch, type Refs, resolveCommit, splitRef } from "../git/refs.js";
import type { Repository } from "../git/repository.js";
import { isShared, type Scope } from "../project/scope.js";

export interface PullRequestLookup {
  /** The pull request of the branch that is checked out here. */
  pullRequest: PullRequest | undefined;
  /** What could not be asked. */
  warnings: string[];
}

export function lookUpPullRequest(scope: Scope, refs = scope.store.refs()): PullRequestLookup {
  const { here, env, config } = scope;
  if (!isShared(scope) || !here.branch || here.branch === refs.defaultBranch)
    return { pullRequest: undefined, warnings: [] };
  const { repository } = scope;
  const answer = askForPullRequest(repository.root, env.variables, config.gh);
  const found = answer.status === "found" ? answer.pullRequest : undefined;
  const hasRemote = refs.branches.some(({ remote }) => remote);
  return {
    pullRequest: found && (found.state === "open" || isOfThisBranch(repository, refs, found)) ? found : undefined,
    warnings: hasRemote ? describeUnanswered(answer) : [],
  };
}

/** gh finds a pull request by branch name, so an ended one may be that of an earlier branch with this name. */
function isOfThisBranch(repository: Repository, refs: Refs, { headCommit, head: name }: PullRequest): boolean {
  const { git, head } = repository;
  const branch = localBranch(refs, repository.branch);
  if (!branch || !head) return false;
  if (!headCommit || !resolveCommit(git, headCommit)) {
    return branch.upstream !== undefined && splitRef(branch.upstream).name === (name ?? branch.name);
  }
  if (!isAncestor(git, headCommit, head)) return isAncestor(git, head, headCommit);
  const beginning = sinceBeginning(readReflogs(git, [branch.ref]).get(branch.ref) ?? [], refs.defaultBranch).at(-1);
  const begunAfterIt = beginning !== undefined && isAncestor(git, headCommit, beginning.commit);
  return !(begunAfterIt && refs.defaultTips.some(({ tip }) => isAncestor(git, headCommit, tip)));
}
