import type { Three } from "../../merge/basics/three-way.js";
import type { Commit } from "../history/commit-graph.js";
import type { DefaultBranchHints, Refs } from "../refs.js";
import type { Repository } from "../repository.js";
import type { Git } from "../run.js";
import type { TreeChange, TreeFile } from "../trees.js";

export interface CommitHeader {
  id: string;
  /** As the commit names them, also where a shallow clone lacks them. */
  parents: string[];
  /** The name, without the address. */
  author: string;
  /** In seconds. A rebase or cherry-pick keeps the first, and renews the second. */
  authoredAt: number;
  committedAt: number;
  message: string;
}

export interface Divergence {
  /** What the head has and the base lacks, with what each changes in one folder. Children come first. */
  commits: Commit[];
  mergeBase: string;
}

/** All that `check` asks of a repository. It writes nothing there and fetches nothing. Commits are given by id. */
export interface HistoryReader {
  /** Set where there is a git to run. */
  git?: Git;
  root: string;
  commonDir: string;
  /** Undefined where there is no git to ask. */
  repository: Repository | undefined;
  /** The branch that is checked out. */
  branch: string | undefined;
  /** The commit that a name stands for, if this clone has it. */
  resolve(name: string): Promise<string | undefined>;
  refs(hints: DefaultBranchHints): Promise<Refs>;
  headers(commits: readonly string[]): Promise<CommitHeader[]>;
  isAncestor(ancestor: string, descendant: string): Promise<boolean>;
  /** Undefined when the history at hand does not join the two. */
  mergeBase(one: string, other: string): Promise<string | undefined>;
  /**
   * Undefined when the history at hand does not join the two. A merge changes only what none of its parents had.
   * The empty folder is the top.
   */
  diverge(base: string, head: string, folder: string): Promise<Divergence | undefined>;
  /** Without `from`, every file of `to`. */
  diff(from: string | undefined, to: string, folder?: string): Promise<TreeChange[]>;
  /** The files directly in these folders, by path. The empty name is the top. */
  filesIn(commit: string, folders: readonly string[]): Promise<Map<string, TreeFile>>;
  /** One that is not there is left out. */
  readBlobs(blobs: readonly string[]): Promise<Map<string, Buffer>>;
  /** Our notes, by commit. */
  notes(commits: readonly string[]): Promise<Map<string, string>>;
  /** By a line merge with no driver, as a forge would do it. */
  mergesCleanly(versions: Three<Buffer>): Promise<boolean>;
  /** By commit, of what each changes outside the folder. Undefined when this reader cannot work them out. */
  patchIds(commits: readonly string[], ignoredFolder: string): Promise<Map<string, string> | undefined>;
}
