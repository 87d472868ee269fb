import { CommitGraph } from "../../git/history/commit-graph.js";
import { WITH_MERGES } from "../../git/history/commits.js";
import type { Branch } from "../../git/refs.js";
import type { Reading } from "../reading/reading.js";
import { deletedPaths } from "./other-worktrees.js";

/** A session's file, as a fetched branch has it. */
export interface FetchedCopy {
  path: string;
  blob: string;
  format: "session";
  branch: Branch;
}

/**
 * The session files that fetched, unmerged branches have written, without those that the default branch has deleted.
 * It asks git once, however many branches there are. `isWanted` is given a session's id.
 */
export function fetchedCopies({ scope, refs }: Reading, isWanted: (id: string) => boolean = () => true): FetchedCopy[] {
  const { store, layout, here } = scope;
  const branches = refs.branches.filter(({ remote, name }) => remote && name !== refs.defaultBranch);
  const landed = refs.defaultTips.length > 0 ? refs.defaultTips.map(({ tip }) => tip) : [here.head ?? []].flat();
  // `--sparse` also lists the commits that change no memory, so that each branch can be followed back from its tip.
  const options = ["--sparse", WITH_MERGES];
  const graph = new CommitGraph(
    store.committed.commits({ include: branches.map(({ tip }) => tip), exclude: landed, options }),
  );
  const copies = branches.flatMap((branch) => {
    const changes = graph.ancestry(branch.tip).flatMap((commit) => commit.changes);
    const newest = new Map(changes.map(({ path, blob }) => [path, blob]));
    return [...newest].flatMap(([path, blob]): FetchedCopy[] => {
      const id = layout.sessionAt(path);
      return id && blob && isWanted(id) ? [{ path, blob, format: "session", branch }] : [];
    });
  });
  const deleted = deletedPaths(store.committed, { include: copies.length > 0 ? landed : [] });
  return copies.filter(({ path }) => !deleted.has(path));
}
