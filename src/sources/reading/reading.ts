import { basename, dirname, join } from "node:path";
import { localBranch, type Refs, readRefs } from "../../git/refs.js";
import type { Repository, Worktree } from "../../git/repository.js";
import type { CommitReader } from "../../git/run.js";
import { listIndex } from "../../git/work-tree.js";
import { listWorktrees } from "../../git/worktrees.js";
import { rememberingAnswers } from "../../project/commit-answers.js";
import { placeOf, rememberedDefaultBranch, type Scope } from "../../project/scope.js";
import { keepHandEdits } from "../../sessions/hand-edits.js";
import { isAt, type Place, type SessionRecord } from "../../store/journal.js";
import { cacheDirOf } from "../../store/state.js";
import { FileReader } from "./file-reader.js";

/** One look at a project's memory. It takes no lock, and writes nothing but caches. */
export interface Reading {
  scope: Scope;
  files: FileReader;
  cacheDir: string;
  /** Only for commits that are named by their ids. */
  commits: CommitReader;
  /** The memory folder's files in git's index, each with its blob unless the work tree differs. */
  indexed: Promise<Map<string, string | undefined>>;
  refs: Refs;
  here: Place;
  worktrees: { worktree: Worktree; place: Place }[];
  /** The journal's live records. */
  records: SessionRecord[];
}

/** Its branch is gone, or the worktree that it was in is, and no other has taken the branch. */
export function isHomeless({ worktrees, refs }: Reading, record: SessionRecord): boolean {
  if (worktrees.some(({ place }) => isAt(record, place))) return false;
  return !localBranch(refs, record.branch) || !worktrees.some(({ place }) => place.worktree === record.worktree);
}

/** The main worktree, whose folder names the project. A clone that has none goes by this one. */
export function mainRootOf({ commonDir, root }: Repository): string {
  return basename(commonDir) === ".git" ? dirname(commonDir) : root;
}

export function beginReading(scope: Scope): Reading {
  const { repository, config, journal, layout, local, dryRun } = scope;
  // git looks at every session's file meanwhile. A failure is for whoever awaits the answer.
  const indexed = local ? Promise.resolve(new Map()) : listIndex(repository.git, layout.dir);
  indexed.catch(() => {});
  const cacheDir = cacheDirOf(scope);
  const hints = { configured: config.defaultBranch, remembered: rememberedDefaultBranch(scope) };
  return {
    scope,
    files: new FileReader(join(cacheDir, "files"), { readOnly: dryRun, progress: scope.env.progress }),
    cacheDir,
    commits: rememberingAnswers(scope),
    indexed,
    refs: readRefs(repository.git, hints),
    here: placeOf(scope),
    worktrees: listWorktrees(repository).map((worktree) => ({ worktree, place: placeOf(scope, worktree) })),
    records: journal.live(),
  };
}

/** A hand edit that a reader has shown must not be lost afterwards. Do not hold the project's lock. */
export async function keepEditsSeen({ scope, worktrees }: Reading): Promise<void> {
  await keepHandEdits(
    scope,
    worktrees.map(({ worktree }) => worktree),
  );
}
