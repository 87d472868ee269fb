import type { PullRequest } from "../forge/gh.js";
import type { Refs } from "../git/refs.js";
import { closedIssues, issueInBranch } from "../model/naming.js";
import type { Marker } from "../model/session/marker.js";

/** What the marker can learn from the pull request and the branch. What it already says stands. */
export function pullRequestFacts(
  marker: Partial<Marker>,
  refs: Refs,
  branch: string | null,
  pullRequest?: PullRequest,
): Partial<Marker> {
  const head = pullRequest?.head;
  // The branch's upstream would be no sign of where the work is headed: git sets one for any branch that is cut from a remote's.
  const target = head === branch || head === refs.defaultBranch ? undefined : head;
  const issues = pullRequest ? closedIssues(pullRequest.body) : [issueInBranch(branch ?? undefined) ?? []].flat();
  return {
    target: marker.target ?? target,
    pr: pullRequest?.state === "open" ? pullRequest.number : (marker.pr ?? pullRequest?.number),
    issues: [...new Set([...(marker.issues ?? []), ...issues.map(String)])],
  };
}
