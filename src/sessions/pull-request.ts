import { askForPullRequest, describeUnanswered, type PullRequest } from "../forge/gh.js";
import { isAncestor } from "../git/history.js";
import { readReflogs, sinceBeginning } from "../git/reflog.js";
import { localBranch, type Refs, splitRef } from "../git/refs.js";
import { closedIssues, issueInBranch } from "../model/naming.js";
import type { Marker } from "../model/session/marker.js";
import type { Scope } from "../project/scope.js";

export interface PullRequestLookup {
  /** The pull request of the branch that is checked out here. */
  pullRequest: PullRequest | undefined;
  /** What could not be asked. */
  warnings: string[];
}

export function lookUpPullRequest(scope: Scope, refs: Refs): PullRequestLookup {
  const { repository, env, config } = scope;
  if (scope.local || !repository.branch || repository.branch === refs.defaultBranch) {
    return { pullRequest: undefined, warnings: [] };
  }
  const answer = askForPullRequest(repository.root, env.variables, config.gh);
  const found = answer.status === "found" ? answer.pullRequest : undefined;
  const hasRemote = refs.branches.some(({ remote }) => remote);
  return {
    pullRequest: found && (found.state === "open" || isOfThisBranch(scope, refs, found)) ? found : undefined,
    warnings: hasRemote ? describeUnanswered(answer) : [],
  };
}

/** gh finds a pull request by branch name, so an ended one may be that of an earlier branch with this name. */
function isOfThisBranch({ repository }: Scope, refs: Refs, { headCommit, head: name }: PullRequest): boolean {
  const { git, head } = repository;
  const branch = localBranch(refs, repository.branch);
  if (!branch || !head) return false;
  if (!headCommit || git.ask(["cat-file", "-e", `${headCommit}^{commit}`]) === undefined) {
    return branch.upstream !== undefined && splitRef(branch.upstream).name === (name ?? branch.name);
  }
  if (!isAncestor(git, headCommit, head)) return isAncestor(git, head, headCommit);
  const beginning = sinceBeginning(readReflogs(git, [branch.ref]).get(branch.ref) ?? [], refs.defaultBranch).at(-1);
  const begunAfterIt = beginning !== undefined && isAncestor(git, headCommit, beginning.commit);
  return !(begunAfterIt && refs.defaultTips.some(({ tip }) => isAncestor(git, headCommit, tip)));
}

/** What the marker can learn from the pull request and the branch. What it already says stands. */
export function pullRequestFacts(
  marker: Partial<Marker>,
  refs: Refs,
  branch: string | null,
  pullRequest?: PullRequest,
): Partial<Marker> {
  const upstream = localBranch(refs, branch)?.upstream;
  const tracked = upstream?.startsWith("refs/remotes/") ? splitRef(upstream).name : undefined;
  const target = [pullRequest?.head, tracked].find((name) => name && name !== branch && name !== refs.defaultBranch);
  const issues = pullRequest ? closedIssues(pullRequest.body) : [issueInBranch(branch ?? undefined) ?? []].flat();
  return {
    target: marker.target ?? target,
    pr: pullRequest?.state === "open" ? pullRequest.number : (marker.pr ?? pullRequest?.number),
    issues: [...new Set([...(marker.issues ?? []), ...issues.map(String)])],
  };
}
