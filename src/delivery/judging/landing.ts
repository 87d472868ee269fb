import type { Commit, Span } from "../../git/history/commit-graph.js";
import type { GitSnapshot, Tip } from "./snapshot.js";

/** How much of a tip's code is on the default branch under other commit ids: squashed, rebased or cherry-picked. */
export interface Landing {
  /** Its commits that the default branch lacks, oldest first. */
  commits: Commit[];
  /** Those of them that change something besides memory. */
  code: Commit[];
  landed: Commit[];
  /** Several of its commits landed as one, which only a squash merge does. */
  squashed: boolean;
  /** It has merged the default branch since, so someone means to go on with it. */
  updatedSince: boolean;
  /** One commit on the default branch touches every file that it does. */
  overlaid: boolean;
}

interface Comparison {
  commits: Commit[];
  code: Commit[];
  /** The default branch's commits that touch no file but this tip's. Only they can be its landing. */
  suspects: Commit[];
  /** From the fork to each commit at which a squash could have been made. */
  prefixes: Span[];
  overlaid: boolean;
}

export function readLandings(snapshot: GitSnapshot, tips: readonly Tip[]): Map<string, Landing> {
  const comparisons = [...new Set(tips.map(({ commit }) => commit))].map(
    (tip) => [tip, compare(snapshot, tip)] as const,
  );
  const spans = comparisons.flatMap(([, { code, suspects, prefixes }]) =>
    suspects.length === 0 ? [] : [...[...code, ...suspects].map(({ id }) => ({ commit: id })), ...prefixes],
  );
  snapshot.readPatches(spans);
  return new Map(comparisons.map(([tip, comparison]) => [tip, conclude(snapshot, tip, comparison)]));
}

function compare(snapshot: GitSnapshot, tip: string): Comparison {
  const { unlanded, mainline } = snapshot;
  const commits = unlanded.ancestry(tip);
  const code = commits.filter((commit) => snapshot.codePaths(commit).length > 0);
  const paths = new Set(code.flatMap((commit) => snapshot.codePaths(commit)));
  if (code.length === 0) return { commits, code, suspects: [], prefixes: [], overlaid: false };

  const before = new Set(mainline.ancestry(unlanded.forks(tip)[0] ?? ""));
  const since = mainline.commits
    .filter((commit) => !before.has(commit))
    .map((commit) => ({ commit, touched: snapshot.codePaths(commit) }));
  const suspects = since.filter(({ touched }) => touched.length > 0 && touched.every((path) => paths.has(path)));
  const overlaid = since.some(
    ({ touched }) => touched.length >= paths.size && touched.filter((path) => paths.has(path)).length === paths.size,
  );

  const seen = new Set<string>();
  const ends = commits.filter((commit) => {
    const own = snapshot.codePaths(commit);
    for (const path of own) seen.add(path);
    const isCandidate = own.length > 0 || commit.parents.length > 1;
    return isCandidate && suspects.some(({ touched }) => touched.every((path) => seen.has(path)));
  });
  const prefixes = ends.flatMap(({ id }) => {
    const base = newestFork(snapshot, id);
    return base ? [{ commit: id, base }] : [];
  });
  return { commits, code, suspects: suspects.map(({ commit }) => commit), prefixes, overlaid };
}

function newestFork({ unlanded, mainline }: GitSnapshot, commit: string): string | undefined {
  const forks = unlanded.forks(commit);
  return forks.length < 2 ? forks[0] : (mainline.commits.find(({ id }) => forks.includes(id))?.id ?? forks.at(-1));
}

function conclude(
  snapshot: GitSnapshot,
  tip: string,
  { commits, code, suspects, prefixes, overlaid }: Comparison,
): Landing {
  const byPatch = new Map(suspects.map((suspect) => [snapshot.patchOf({ commit: suspect.id }), suspect]));
  byPatch.delete(undefined);
  const squash = prefixes.findLast((span) => byPatch.has(snapshot.patchOf(span)));
  const inSquash = new Set(squash ? snapshot.unlanded.ancestry(squash.commit) : []);
  const landingOf = (commit: Commit) =>
    byPatch.get(snapshot.patchOf(squash && inSquash.has(commit) ? squash : { commit: commit.id }));
  const landed = code.filter(landingOf);
  const last = landed.at(-1);
  const merged = last ? snapshot.mainline.ancestry(newestFork(snapshot, tip) ?? "") : [];
  return {
    commits,
    code,
    landed,
    squashed: code.filter((commit) => inSquash.has(commit)).length > 1,
    updatedSince: merged.some((commit) => last && commit === landingOf(last)),
    overlaid,
  };
}
