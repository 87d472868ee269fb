import { type CommitCode, codeAround } from "../../freshness/code/at-commit.js";
import type { Commit } from "../../git/history/commit-graph.js";
import type { TreeChange } from "../../git/trees.js";
import { onceOnly } from "../../text/once.js";
import type { BranchTip, CheckContext } from "./context.js";
import { isDelivered, type MemoryFile, readMemoryFiles } from "./memory-files.js";
import { type CheckPolicy, readPolicy } from "./policy.js";

/** All that the rules judge. */
export interface PullRequestChanges extends CheckContext, CheckPolicy {
  head: BranchTip & { commit: string };
  base: BranchTip & { commit: string };
  /** With what each changes in memory. */
  commits: Commit[];
  /** The memory that the pull request changes, all commits taken together. */
  files: MemoryFile[];
  /** Those of the files whose sessions it delivers. */
  delivered: MemoryFile[];
  /** The files less the abandoned sessions that it delivers, which are checked only for secrets. */
  liveFiles: MemoryFile[];
  /** The other files that it changes. */
  codePaths: string[];
  /** Those of them that were there before. */
  editedPaths: string[];
  /** What the base has changed in memory since the merge base. */
  onBase: TreeChange[];
  /** Where the pull request left the base, and at its head. */
  code(): Promise<{ before: CommitCode; after: CommitCode }>;
}

/** Undefined when this clone's history does not show which commits are the pull request's. */
export async function readPullRequest(
  context: CheckContext,
  requireFlag: boolean,
): Promise<PullRequestChanges | undefined> {
  const { reader, layout } = context;
  const [base, head] = [context.base.commit, context.head.commit];
  const divergence = base && head && (await reader.diverge(base, head, layout.dir));
  if (!divergence) return undefined;
  const { commits, mergeBase } = divergence;
  const changes = await reader.diff(mergeBase, head);
  const onBase = mergeBase === base ? [] : await reader.diff(mergeBase, base, layout.dir);
  const isMemory = ({ path }: TreeChange) => layout.contains(path) || path === layout.dir;
  const files = await readMemoryFiles(context, changes.filter(isMemory), onBase);
  const delivered = files.filter((file) => isDelivered(file, context));

  const codeChanges = changes.filter((change) => !isMemory(change));
  return {
    ...context,
    ...(await readPolicy(context, { base, mergeBase }, requireFlag)),
    head: { ...context.head, commit: head },
    base: { ...context.base, commit: base },
    commits,
    files,
    delivered,
    liveFiles: files.filter((file) => !delivered.includes(file) || file.head?.session?.marker.state !== "abandoned"),
    codePaths: codeChanges.map(({ path }) => path),
    editedPaths: codeChanges.flatMap(({ path, before }) => (before ? path : [])),
    onBase,
    code: onceOnly(() => codeAround(reader, head, codeChanges)),
  };
}
