import { type Commit, CommitGraph } from "../../git/history/commit-graph.js";
import type { CommitHeader } from "../../git/reader/reader.js";
import type { TreeChange } from "../../git/trees.js";
import { mergeLinesCleanly } from "../../merge/basics/line-merge.js";
import type { Session } from "../../model/session/session.js";
import type { OriginBranch } from "./origin.js";
import type { PullRequestChanges } from "./pull-request.js";

/** A squash or a rebase is among the first commits to change a file after the branch left. */
const VERSIONS_COMPARED = 20;

/**
 * Whether the base took the code of a session's branch while the pull request had the session, and did not take the
 * session. `committed` is the commit that brought the session here. Files are compared, and not patch ids, because a
 * squash of several commits has the id of none of them.
 */
export async function workLandedWithout(
  pull: PullRequestChanges,
  session: Session,
  committed: CommitHeader,
  origins: readonly OriginBranch[],
): Promise<boolean> {
  const { reader, base, head } = pull;
  if (pull.files.some((file) => file.path === session.path && file.base) || (await isUntouched(pull, committed.id)))
    return false;
  const onBase = await reader.diverge(committed.id, base.commit, "");
  const own = await reader.diverge(base.commit, head.commit, "");
  if (!onBase || !own) return false;

  const since = firstParentsWith(own.commits, head.commit, committed.id);
  const work = await workOf(pull, session, onBase.mergeBase, committed.id, since);
  const isOnItsWay = origins.some(({ branch, hasFile }) => hasFile && branch.remote !== undefined);
  const landings = work
    ? await landingsOf(pull, session, work, { onBase: onBase.commits.toReversed(), own: own.commits, isOnItsWay })
    : [onBase.mergeBase];
  // A merge commit says when the commits under it landed.
  const onMainline = landings.map((id) => firstParentsWith(onBase.commits, base.commit, id)[0] ?? id);
  for (const landing of await reader.headers([...new Set(onMainline)])) {
    // A session that was committed after its work had landed is late. Nobody has removed it.
    if (landing.committedAt >= committed.authoredAt && (await wasHereBefore(pull, since, landing))) return true;
  }
  return false;
}

/** Whether there is work up to a commit, and the base has changed none of its files. Their histories need no reading then. */
async function isUntouched({ reader, base, layout }: PullRequestChanges, commit: string): Promise<boolean> {
  const fork = await reader.mergeBase(commit, base.commit);
  if (!fork) return false;
  const work = new Set((await reader.diff(fork, commit)).flatMap(({ path }) => (layout.contains(path) ? [] : path)));
  return work.size > 0 && !(await reader.diff(fork, base.commit)).some(({ path }) => work.has(path));
}

/** The commits on the first-parent line of `tip` that contain `id`, oldest first. `commits` has children first. */
function firstParentsWith(commits: readonly Commit[], tip: string, id: string): string[] {
  const containing = new Set([id]);
  for (const commit of commits.toReversed()) {
    if (commit.parents.some((parent) => containing.has(parent))) containing.add(commit.id);
  }
  const graph = new CommitGraph(commits);
  const line: string[] = [];
  for (let at = tip; containing.has(at); at = graph.get(at)?.parents[0] ?? "") line.push(at);
  return line.reverse();
}

/** A session that was merged or cherry-picked after the landing was brought here on purpose. */
async function wasHereBefore(
  { reader }: PullRequestChanges,
  since: readonly string[],
  landing: CommitHeader,
): Promise<boolean> {
  const headers = await reader.headers(since.slice(0, 2));
  const [arrival, next] = since.map((id) => headers.find((header) => header.id === id));
  if (!arrival) return false;
  if (arrival.committedAt <= landing.committedAt && !(await reader.isAncestor(landing.id, arrival.id))) return true;
  // A rebase renews the commit as a cherry-pick does, but then the work on top of it is older than it is.
  const isRenewed = arrival.parents.length === 1 && next?.parents.length === 1;
  return isRenewed && (next.authoredAt < arrival.committedAt || next.authoredAt <= landing.committedAt);
}

/** What the session's branch changed outside memory. Undefined if the base had it all when this branch left. */
async function workOf(
  pull: PullRequestChanges,
  session: Session,
  fork: string,
  committed: string,
  since: readonly string[],
): Promise<TreeChange[] | undefined> {
  const { reader, layout } = pull;
  const codeUpTo = async (tip: string) => (await reader.diff(fork, tip)).filter(({ path }) => !layout.contains(path));
  const graph = new CommitGraph(pull.commits);
  const before = await codeUpTo(committed);
  if (before.length > 0) return before;
  if (await wasRebasedAway(pull, session, graph.ancestry(committed))) return undefined;
  // The session was finalized before any of its code was committed.
  const first = since.map((id) => graph.get(id)).find((one) => one?.parents.length === 1 && one.changes.length === 0);
  return first && since[0] === committed ? codeUpTo(first.id) : [];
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

interface Sides {
  /** The base's commits since the session's branch left it, oldest first. */
  onBase: readonly Commit[];
  /** The pull request's commits, newest first. */
  own: readonly Commit[];
  /** A remote still has the session's branch, with the session. Only the very same code then counts as landed. */
  isOnItsWay: boolean;
}

/** The base's commits that took this work. None if it has not landed. */
async function landingsOf(
  pull: PullRequestChanges,
  session: Session,
  work: readonly TreeChange[],
  sides: Sides,
): Promise<string[]> {
  const landings: string[] = [];
  let pending = 0;
  for (const change of work) {
    const landing = await landingOf(pull, change, sides);
    if (landing) landings.push(landing);
    else if (pull.codePaths.includes(change.path)) pending++;
  }
  // A reviewer may have had some of the files left out.
  if (pending === 0 || (landings.length > pending && !sides.isOnItsWay)) return landings;
  // A forge's squash lists the messages of its commits, whatever became of their code.
  const paths = new Set(work.map(({ path }) => path));
  const touching = sides.onBase.filter(({ changes }) => changes.some(({ path }) => paths.has(path)));
  const headers = await pull.reader.headers(touching.map(({ id }) => id));
  return headers.filter(({ message }) => message.includes(session.id)).map(({ id }) => id);
}

/** The first of the base's commits whose version of a file has this change in it, or what became of the change. */
async function landingOf(
  { reader, codePaths }: PullRequestChanges,
  { path, before, after }: TreeChange,
  { onBase, own, isOnItsWay }: Sides,
): Promise<string | undefined> {
  const versions = versionsOf(path, onBase).slice(0, VERSIONS_COMPARED);
  // The session's branch may have gone on to change the file again.
  const ownVersions = versionsOf(path, own);
  const same = versions.find(({ blob }) => blob === after?.blob || ownVersions.some((one) => one.blob === blob));
  if (same || versions.length === 0) return same?.id;

  const [latest] = ownVersions;
  const blobs = await reader.readBlobs([before, after, latest, ...versions].flatMap((version) => version?.blob ?? []));
  type Version = { blob: string | undefined } | undefined;
  const textOf = (version: Version) => blobs.get(version?.blob ?? "")?.toString("latin1");
  const contains = (whole: Version, part: Version) => {
    const [base = "", ours, theirs] = [before, whole, part].map(textOf);
    return ours !== undefined && theirs !== undefined && mergeLinesCleanly({ base, ours, theirs }) === ours;
  };
  const containing = versions.find((version) => contains(version, after));
  if (containing || isOnItsWay) return containing?.id;
  // A reviewer may have had it rewritten. The base then has the same new file, or lines that the pull request took for its own.
  if (!before || !codePaths.includes(path)) return versions[0]?.id;
  return contains(latest, after) ? undefined : versions.find((version) => contains(latest, version))?.id;
}

function versionsOf(path: string, commits: readonly Commit[]): { id: string; blob: string | undefined }[] {
  return commits.flatMap(({ id, changes }) =>
    changes.flatMap((change) => (change.path === path ? [{ id, blob: change.blob }] : [])),
  );
}
