import { type Commit, CommitGraph } from "../../git/history/commit-graph.js";
import type { CommitHeader } from "../../git/reader/reader.js";
import type { TreeChange } from "../../git/trees.js";
import { mergeLinesCleanly } from "../../merge/basics/line-merge.js";
import type { Session } from "../../model/session/session.js";
import type { PullRequestChanges } from "./pull-request.js";

/** A squash or a rebase is among the first commits to change a file after the branch left. */
const VERSIONS_COMPARED = 20;

/**
 * Whether the base took the code of a session's branch while that branch had the session, and did not take the
 * session. `committed` is the commit that brought the session here. Files are compared, and not patch ids, because a
 * squash of several commits has the id of none of them.
 */
export async function workLandedWithout(
  pull: PullRequestChanges,
  session: Session,
  committed: CommitHeader,
): Promise<boolean> {
  const { reader, layout, base } = pull;
  const graph = new CommitGraph(pull.commits);
  const earlier = graph.ancestry(committed.id);
  if (!isStackedOn(graph, pull.head.commit, earlier)) return false;
  const onBase = await reader.diverge(committed.id, base.commit, "");
  if (!onBase) return false;

  const work = (await reader.diff(onBase.mergeBase, committed.id)).filter(({ path }) => !layout.contains(path));
  const landings = work.length === 0 && (await wasRebasedAway(pull, session, earlier)) ? [onBase.mergeBase] : [];
  for (const change of work) {
    const landing = await landingOf(pull, change, onBase.commits.toReversed());
    if (!landing) return false;
    landings.push(landing);
  }
  // A session that was committed after its work had landed is late. Nobody has removed it.
  return (await reader.headers([...new Set(landings)])).some(({ committedAt }) => committedAt >= committed.authoredAt);
}

/** False for commits that only a merge has brought in, as an agent's branch is. */
function isStackedOn(graph: CommitGraph, head: string, commits: readonly Commit[]): boolean {
  const wanted = new Set(commits);
  let commit = graph.get(head);
  while (commit && !wanted.has(commit)) commit = graph.get(commit.parents[0] ?? "");
  return commit !== undefined;
}

/** A rebase drops the commits whose changes the base has, and keeps the one with the session. */
async function wasRebasedAway(
  { reader, layout }: PullRequestChanges,
  { marker: { work = [] } }: Session,
  earlier: readonly Commit[],
): Promise<boolean> {
  const others = earlier.filter(({ changes }) => changes.length === 0).map(({ id }) => id);
  if (work.length === 0 || others.length === 0) return work.length > 0;
  // Work that was tried and reverted changes nothing either, but its commits are all still here.
  const patches = await reader.patchIds(others, layout.dir);
  const present = new Set(patches?.values());
  return patches !== undefined && !work.every((patch) => present.has(patch));
}

/** The first of the base's commits whose version of a file has this change in it. */
async function landingOf(
  { reader, codePaths }: PullRequestChanges,
  { path, before, after }: TreeChange,
  onBase: readonly Commit[],
): Promise<string | undefined> {
  const versions = onBase
    .flatMap(({ id, changes }) =>
      changes.flatMap((change) => (change.path === path ? [{ id, blob: change.blob }] : [])),
    )
    .slice(0, VERSIONS_COMPARED);
  const same = versions.find(({ blob }) => blob === after?.blob);
  if (same || versions.length === 0) return same?.id;

  const blobs = await reader.readBlobs([before, after, ...versions].flatMap((version) => version?.blob ?? []));
  const textOf = (version: { blob: string | undefined } | undefined) =>
    blobs.get(version?.blob ?? "")?.toString("latin1");
  const [base = "", theirs] = [textOf(before), textOf(after)];
  const containing = versions.find((version) => {
    const ours = textOf(version);
    return ours !== undefined && theirs !== undefined && mergeLinesCleanly({ base, ours, theirs }) === ours;
  });
  // A reviewer may have had the lines rewritten. The pull request has then given its version up for the base's.
  return (containing ?? (codePaths.includes(path) ? undefined : versions[0]))?.id;
}
