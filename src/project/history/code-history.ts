import { join } from "node:path";
import { unknownObjects } from "../../git/history/activity.js";
import { latestMessages, subjectsBetween } from "../../git/history/commits.js";
import { lastCommitDays, pathsOfLatestCommits } from "../../git/history/messages.js";
import { type ReflogEntry, readReflogs } from "../../git/history/reflog.js";
import { isCheckedOut, trackedFiles } from "../../git/index-files.js";
import { blobIds, readBlobs } from "../../git/objects.js";
import { type Refs, refFilesOf } from "../../git/refs.js";
import { shallowCommits } from "../../git/shallow.js";
import { changesSinceFork } from "../../git/trees.js";
import { hasManyFiles, lastCommitOf, uncommittedPaths, uncommittedPathsIn } from "../../git/work-tree.js";
import { stampOf } from "../../store/stamps.js";
import { onceOnly } from "../../text/once.js";
import { rememberingAnswers } from "../commit-answers.js";
import type { RepositoryScope, Scope } from "../scope.js";
import { type PathHistory, pathHistoryOf } from "./path-history.js";

/** Where a work tree stands. A plain folder has none of this. */
export interface Position {
  /** Its name, or words that say that there is none. */
  branch?: string;
  /** Its short id and its subject. */
  lastCommit?: string | undefined;
  uncommitted?: string[];
}

/** What git knows of a scope's code, which leaves the memory folder out. In a plain folder, every list is empty. */
export interface CodeHistory {
  /** The commits at which a shallow clone's history ends. */
  cut(): Set<string>;
  /** Undefined where there is no commit. */
  paths(): PathHistory | undefined;
  /** `uncommitted` saves asking git, where the caller has the list already. */
  position(uncommitted?: string[]): Promise<Position>;
  uncommitted(): Promise<string[]>;
  /** Quicker in a very large work tree, and undefined in any other. See `uncommittedPathsIn`. */
  uncommittedIn(folders: () => string[]): Promise<string[]> | undefined;
  /** The files, memory's too, that `tip` has changed since it left `base`. Undefined if the history at hand shows no fork. */
  pathsSinceFork(base: string, tip: string): string[] | undefined;
  /** Of the latest commits of `tip` that `base` lacks. */
  subjectsBetween(base: string, tip: string, most: number): string[];
  latestMessages(tip: string, most: number): string[];
  /** The files that each of the head's latest commits changes. */
  latestChanges(most: number): string[][];
  /** By path. A file that the head lacks is left out. */
  blobsAtHead(paths: readonly string[]): Map<string, string>;
  /** See `lastCommitDays`. */
  lastCommitDays(paths: readonly string[]): Map<string, string>;
  unknownAmong(commits: readonly string[]): Iterable<string>;
  /** The files that git tracks and has checked out, each with its blob. */
  tracked(): Map<string, string>;
  /** By blob. */
  texts(blobs: readonly string[]): Map<string, string>;
  /** A text that changes whenever git's index does. */
  indexStamp(): string;
  /** A text that changes whenever this ref does. */
  refStamp(ref: string): string;
  /** HEAD's reflog, newest first. */
  moves(): ReflogEntry[];
  /** The files and folders that git writes when HEAD, a worktree, the default branch or a remote branch changes. */
  refFiles(refs: Refs): string[];
}

const NO_CODE_HISTORY: CodeHistory = {
  cut: () => new Set(),
  paths: () => undefined,
  position: async () => ({}),
  uncommitted: async () => [],
  uncommittedIn: () => undefined,
  pathsSinceFork: () => undefined,
  subjectsBetween: () => [],
  latestMessages: () => [],
  latestChanges: () => [],
  blobsAtHead: () => new Map(),
  lastCommitDays: () => new Map(),
  unknownAmong: () => [],
  tracked: () => new Map(),
  texts: () => new Map(),
  indexStamp: () => "",
  refStamp: () => "",
  moves: () => [],
  refFiles: () => [],
};

export function codeHistoryOf({ repository, cache, layout, env }: Scope): CodeHistory {
  return repository ? codeInCommits({ repository, cache, layout, env }) : NO_CODE_HISTORY;
}

function codeInCommits(scope: Pick<RepositoryScope, "repository" | "cache" | "layout" | "env">): CodeHistory {
  const { repository, cache, layout } = scope;
  const { git, head, branch, gitDir, commonDir } = repository;
  const remembered = onceOnly(() => rememberingAnswers(scope));
  const cut = () => shallowCommits(commonDir);
  const uncommitted = () => uncommittedPaths(git, layout.dir);
  return {
    cut,
    paths: () => pathHistoryOf(repository, scope.env, cache),
    position: async (known) => ({
      branch: branch ?? "(detached HEAD)",
      lastCommit: head && lastCommitOf(remembered(), head),
      uncommitted: known ?? (await uncommitted()),
    }),
    uncommitted,
    uncommittedIn: (folders) => (hasManyFiles(repository) ? uncommittedPathsIn(git, folders()) : undefined),
    pathsSinceFork: (base, tip) => changesSinceFork(remembered(), base, tip)?.map(({ path }) => path),
    subjectsBetween: (base, tip, most) => subjectsBetween(remembered(), { base, tip, outside: layout.dir, most }),
    latestMessages: (tip, most) => latestMessages(git, tip, most),
    latestChanges(most) {
      const commits = head ? pathsOfLatestCommits(git, head, { most, outside: layout.dir }) : [];
      const ends = cut();
      return commits.filter(({ id }) => !ends.has(id)).map(({ paths }) => paths);
    },
    blobsAtHead(paths) {
      const blobs = blobIds(git, head ? paths.map((path) => `${head}:${path}`) : []);
      return new Map([...blobs].map(([name, blob]) => [name.slice(name.indexOf(":") + 1), blob]));
    },
    lastCommitDays: (paths) => (head ? lastCommitDays(git, head, paths, cut()) : new Map()),
    unknownAmong: (commits) => unknownObjects(git, commits),
    tracked() {
      const blobs = new Map<string, string>();
      for (const file of trackedFiles(git)) if (file.blob && isCheckedOut(file)) blobs.set(file.path, file.blob);
      return blobs;
    },
    texts: (blobs) => readBlobs(git, blobs),
    indexStamp: () => stampOf(gitDir, ["index"]).stamp,
    refStamp: (ref) => stampOf(commonDir, refFilesOf([ref])).stamp,
    moves: () => readReflogs(git, ["HEAD"]).get("HEAD") ?? [],
    refFiles({ branches, defaultBranch }) {
      const remotes = new Set(branches.flatMap(({ remote }) => (remote ? `refs/remotes/${remote}` : [])));
      const refs = [...remotes, ...(defaultBranch ? [`refs/heads/${defaultBranch}`] : [])];
      return [
        ...["HEAD", "logs/HEAD", "reftable"].map((name) => join(gitDir, name)),
        ...["worktrees", "packed-refs", "reftable", ...refs].map((name) => join(commonDir, name)),
      ];
    },
  };
}
