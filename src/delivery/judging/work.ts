import type { Commit } from "../../git/history/commit-graph.js";
import { readCommits } from "../../git/history/commits.js";
import { readPatches } from "../../git/history/patch-ids.js";
import { readReflogs, sinceBeginning, subjectMade } from "../../git/history/reflog.js";
import { readVersions } from "../../git/objects.js";
import type { Refs } from "../../git/refs.js";
import type { Git } from "../../git/run.js";
import { parseCopy } from "../../model/session/session.js";
import type { RepositoryScope } from "../../project/scope.js";
import type { SessionRecord, Work } from "../../store/journal.js";
import type { GitSnapshot } from "./snapshot.js";

export interface FoundWork {
  work: Work;
  commits: string[];
}

/** The non-merge commits made on the session's branch, less those that it began with or an earlier session claims. */
export function findWork(scope: RepositoryScope, git: Git, refs: Refs, record: SessionRecord, tip: string): FoundWork {
  const { layout } = scope;
  const onDefault = record.branch !== null && record.branch === refs.defaultBranch;
  const ref = record.branch === null ? "HEAD" : `refs/heads/${record.branch}`;
  const log = sinceBeginning(readReflogs(git, [ref]).get(ref) ?? [], refs.defaultBranch);
  // The default branch and a detached HEAD have no beginning of their own but the session's.
  const start = (record.branch === null || onDefault ? undefined : log.at(-1)?.commit) ?? record.base;
  const landed = onDefault ? [] : refs.defaultTips.map((branch) => branch.tip);
  if (!start && landed.length === 0) return { work: { patches: [], whole: null, files: [], paths: [] }, commits: [] };

  const range = readCommits(git, {
    include: [tip],
    exclude: [...landed, ...(start ? [start] : [])],
    options: ["--first-parent"],
  }).reverse();
  // A rebase changes a commit's id and keeps its subject. What came by fast-forward was made elsewhere.
  const made = new Set(log.map(subjectMade));
  const wasReworded = log.some(({ message }) => message.includes("(finish)"));
  const isMadeHere = ({ subject, parents }: Commit) =>
    parents.length < 2 && (log.length === 0 || made.has(subject) || wasReworded);
  const codePaths = ({ changes }: Commit) => changes.map(({ path }) => path).filter((path) => !layout.contains(path));
  const candidates = range.filter((commit) => isMadeHere(commit) && codePaths(commit).length > 0);

  const claimed = claimedPatches(scope, git, record, range, tip);
  const patches = readPatches(
    git,
    candidates.map(({ id }) => ({ commit: id })),
    layout.dir,
  );
  const own = candidates.flatMap((commit, index) => {
    const patch = patches[index];
    return patch && !claimed.has(patch.id) ? [{ commit, patch }] : [];
  });
  const [first, last] = [own[0]?.commit, own.at(-1)?.commit];
  const [whole] =
    first?.parents[0] && last && first !== last
      ? readPatches(git, [{ commit: last.id, base: first.parents[0] }], layout.dir)
      : [own[0]?.patch];
  return {
    work: {
      patches: [...new Set(own.map(({ patch }) => patch.id))],
      whole: whole?.id ?? null,
      files: whole?.files ?? [],
      paths: [...new Set(own.flatMap(({ commit }) => codePaths(commit)))],
    },
    commits: own.map(({ commit }) => commit.id),
  };
}

function claimedPatches(
  { journal, layout }: RepositoryScope,
  git: Git,
  record: SessionRecord,
  range: Commit[],
  tip: string,
): Set<string> {
  const paths = new Set(range.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const ids = [...paths].flatMap((path) => layout.sessionAt(path) ?? []).filter((id) => id !== record.id);
  const at = readVersions(git, [tip], ids.map(layout.session));
  const onBranch = ids.flatMap((id) => parseCopy(at(tip, layout.session(id)), id, id)?.marker.work ?? []);
  const inJournal = journal.live().flatMap(({ id, work }) => (id === record.id ? [] : (work?.patches ?? [])));
  return new Set([...onBranch, ...inJournal]);
}

export type Share = "all" | "some" | "none";

/** The commits that could be a copy of this work, going by the files that they touch. */
export function possibleCopies(snapshot: GitSnapshot, work: Work, commits: readonly Commit[]): Commit[] {
  const paths = new Set(work.paths);
  return commits.filter((commit) => {
    const touched = snapshot.codePaths(commit);
    return touched.length > 0 && touched.every((path) => paths.has(path));
  });
}

/** How much of the work these commits carry. Read their patches first. */
export function shareOf(snapshot: GitSnapshot, work: Work, commits: readonly Commit[]): Share {
  const present = new Set(commits.flatMap(({ id }) => snapshot.patchOf({ commit: id }) ?? []));
  const carried = work.patches.filter((patch) => present.has(patch)).length;
  if (work.whole !== null && present.has(work.whole)) return "all";
  return carried === 0 ? "none" : carried === work.patches.length ? "all" : "some";
}

/** The commits that could hold this work among other changes, going by the files that they touch. */
export function possibleSquashes(snapshot: GitSnapshot, work: Work, commits: readonly Commit[]): Commit[] {
  if (work.paths.length === 0) return [];
  return commits.filter((commit) => {
    const touched = new Set(snapshot.codePaths(commit));
    return work.paths.every((path) => touched.has(path));
  });
}

/** Whether the default branch has all of the work. Read the patches of its possible copies and squashes first. */
export function isOnMainline(snapshot: GitSnapshot, work: Work): boolean {
  const { commits } = snapshot.mainline;
  const holdsEveryFile = ({ id }: Commit) => {
    const files = new Set(snapshot.filePatchesOf({ commit: id }));
    return work.files.length > 0 && work.files.every((file) => files.has(file));
  };
  return shareOf(snapshot, work, commits) === "all" || possibleSquashes(snapshot, work, commits).some(holdsEveryFile);
}
