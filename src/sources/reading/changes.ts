import { changesSinceFork, uncommittedPaths } from "../../git/work-tree.js";
import type { Reading } from "./reading.js";

export interface Changes {
  uncommitted: string[];
  /** Those, and what the branch has committed since it left the default branch. */
  all: string[];
  warnings: string[];
}

/** The files that this branch changes, memory aside. */
export async function branchChanges({ scope, refs, commits }: Reading): Promise<Changes> {
  const { repository, layout } = scope;
  if (!repository || !commits) return { uncommitted: [], all: [], warnings: [] };
  const { git, head } = repository;
  const uncommitted = await uncommittedPaths(git, layout.dir);
  const base = refs.defaultTips[0]?.tip;
  const committed = head && base ? changesSinceFork(commits, base, head) : undefined;
  const paths = (committed ?? []).map(({ path }) => path).filter((path) => !layout.contains(path));
  const cannotTell = "Cannot tell where this branch left the default branch, so only uncommitted changes count.";
  return {
    uncommitted,
    all: [...new Set([...uncommitted, ...paths])],
    warnings: head && !committed ? [cannotTell] : [],
  };
}
