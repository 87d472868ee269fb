import { MemnyxError } from "../errors.js";
import { type BuiltCommit, moveRef, stageBlobs } from "../git/commit.js";
import { localBranch, type Refs } from "../git/refs.js";
import { type Git, gitIn } from "../git/run.js";
import type { Checkout, Locked, RepositoryScope } from "../project/scope.js";
import { memoryFile, writeMemoryFile } from "../project/session-files.js";
import { shellWord } from "../text/shell.js";

/** Where a commit of memory goes. */
export interface Destination {
  /** Undefined for a worktree's detached HEAD. */
  branch: string | undefined;
  /** The new commit's parent. */
  tip: string;
  /** The worktree that has it checked out, or whose tool manages it. Undefined for a free branch. */
  worktree: Checkout | undefined;
  /** The branch does not exist yet. */
  isNew: boolean;
  git: Git;
}

export function destinationIn(scope: RepositoryScope, worktree: Checkout, tip: string): Destination {
  return { branch: worktree.branch, tip, worktree, isNew: false, git: gitIn(worktree.root, scope.env.variables) };
}

/** A branch that exists only on a remote gets a local one. `from` starts a branch that exists nowhere. */
export function destinationOn(
  scope: RepositoryScope,
  refs: Refs,
  worktrees: readonly Checkout[],
  branch: string,
  from?: string,
): Destination {
  const local = localBranch(refs, branch);
  const tip = (local ?? refs.branches.find(({ name }) => name === branch))?.tip ?? from;
  if (!tip) {
    throw new MemnyxError(
      "unknown-id",
      `There is no branch ${branch}.`,
      `Create it with \`git branch ${shellWord(branch)}\`, or fetch it.`,
    );
  }
  const worktree = worktrees.find((candidate) => candidate.branch === branch);
  if (worktree) return destinationIn(scope, worktree, tip);
  const { repository } = scope;
  // jj and GitButler work on branches that git does not see as checked out.
  return { branch, tip, worktree: repository.managedBy && repository, isNew: !local, git: repository.git };
}

export interface FilesAfterCommit {
  /** What each file of the commit should hold in the work tree: more than the commit, where the user has edits. */
  working: ReadonlyMap<string, string>;
  /** The paths where it is more. */
  edited?: readonly string[];
  /** Likewise for the index, as blobs. Default: those of the commit. */
  staged?: ReadonlyMap<string, string>;
}

/**
 * Fast-forwards a destination to our commit by compare-and-swap. In a worktree, only the commit's own files and index
 * entries change. They change first: a ref that moved without them would look like a staged deletion, while the
 * reverse is mended by running the command again.
 */
export function advance(
  scope: Locked,
  destination: Destination,
  commit: BuiltCommit,
  subject: string,
  checkout: FilesAfterCommit,
): void {
  const { git, worktree, branch, tip, isNew } = destination;
  if (worktree) {
    for (const path of checkout.working.keys()) memoryFile(scope, path, worktree);
    stageBlobs(git, new Map([...commit.blobs, ...(checkout.staged ?? [])]));
    for (const [path, text] of checkout.working) writeMemoryFile(scope, path, text, worktree);
  }
  moveRef(git, branch === undefined ? "HEAD" : `refs/heads/${branch}`, isNew ? undefined : tip, commit.id, subject);
  if (worktree === scope.here) scope.here.head = commit.id;
  // Without fresh file times in the index, plumbing such as `diff-index` would call the files changed.
  const unchanged = [...checkout.working.keys()].filter((path) => !checkout.edited?.includes(path));
  if (worktree && unchanged.length > 0) git.attempt(["update-index", "--", ...unchanged]);
}
