import type { Commit } from "../../git/commit-graph.js";
import type { TreeChange } from "../../git/reader/reader.js";
import type { BranchTip, CheckContext, HeadAndBase } from "./head-and-base.js";
import { type MemoryFile, readMemoryFiles } from "./memory-files.js";

/** All that the rules judge. */
export interface PullRequestChanges extends HeadAndBase {
  head: BranchTip & { commit: string };
  base: BranchTip & { commit: string };
  mergeBase: string;
  /** With what each changes in memory. */
  commits: Commit[];
  /** The memory that the pull request changes, all commits taken together. */
  files: MemoryFile[];
  /** The other files that it changes. */
  codePaths: string[];
  /** What the base has changed in memory since the two parted. */
  onBase: TreeChange[];
  pathsAtHead(): Promise<Set<string>>;
}

/** Undefined when the history at hand does not show which commits are the pull request's. */
export async function readPullRequest(
  setting: CheckContext,
  sides: HeadAndBase,
): Promise<PullRequestChanges | undefined> {
  const { reader, layout } = setting;
  const [base, head] = [sides.base.commit, sides.head.commit];
  const divergence = base && head && (await reader.diverge(base, head, layout.dir));
  if (!divergence) return undefined;
  const { commits, mergeBase } = divergence;
  const changes = await reader.diff(mergeBase, head);
  const onBase = mergeBase === base ? [] : await reader.diff(mergeBase, base, layout.dir);
  const isMemory = ({ path }: TreeChange) => layout.contains(path) || path === layout.dir;

  let paths: Set<string> | undefined;
  return {
    ...sides,
    head: { ...sides.head, commit: head },
    base: { ...sides.base, commit: base },
    mergeBase,
    commits,
    files: await readMemoryFiles(setting, changes.filter(isMemory), onBase),
    codePaths: changes.filter((change) => !isMemory(change)).map(({ path }) => path),
    onBase,
    async pathsAtHead() {
      paths ??= new Set((await reader.diff(undefined, head)).map(({ path }) => path));
      return paths;
    },
  };
}
