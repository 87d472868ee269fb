import { askForPullRequest, describeUnanswered, type PullRequest } from "../../forge/gh.js";
import { isAncestor } from "../../git/history/commits.js";
import { readReflogs, sinceBeginning } from "../../git/history/reflog.js";
import { localBranch, type Refs, resolveCommit, splitRef } from "../../git/refs.js";
import type { Repository } from "../../git/repository.js";
import type { RepositoryScope } from "../scope.js";
import type { PullRequestLookup, ScopeWithoutStore } from "../session-store.js";

export const NO_PULL_REQUEST: PullRequestLookup = { pullRequest: undefined, warnings: [] };

export function lookUpPullRequest(
  { repository, env, config }: ScopeWithoutStore<RepositoryScope>,
  refs: Refs,
): PullRequestLookup {
  if (!repository.branch || repository.branch === refs.defaultBranch) return NO_PULL_REQUEST;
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
