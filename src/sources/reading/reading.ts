import { basename, dirname } from "node:path";
import { localBranch, type Refs } from "../../git/refs.js";
import { type CodeHistory, codeHistoryOf } from "../../project/history/code-history.js";
import { placeOf } from "../../project/places.js";
import type { Checkout, Scope } from "../../project/scope.js";
import { keepHandEdits } from "../../sessions/hand-edits.js";
import { CacheTable } from "../../store/cache.js";
import { isAt, type Place, type SessionRecord } from "../../store/journal.js";
import { onceOnly } from "../../text/once.js";
import { FileReader } from "./file-reader.js";

/** One look at a project's memory. It takes no lock, and writes nothing but caches. */
export interface Reading {
  scope: Scope;
  files: FileReader;
  history: CodeHistory;
  /** The memory folder's files in git's index, each with its blob unless the work tree differs. */
  indexed: Promise<Map<string, string | undefined>>;
  refs: Refs;
  here: Place;
  worktrees: { worktree: Checkout; place: Place }[];
  /** The journal's live records. */
  records: SessionRecord[];
}

/** As much of a reading as indexing needs. It says nothing of any work tree. */
export type Indexing = Pick<Reading, "scope" | "files" | "refs">;

/** Its branch is gone, or the worktree that it was in is, and no other has taken the branch. */
export function isHomeless({ worktrees, refs }: Reading, record: SessionRecord): boolean {
  if (worktrees.some(({ place }) => isAt(record, place))) return false;
  return !localBranch(refs, record.branch) || !worktrees.some(({ place }) => place.worktree === record.worktree);
}

/** The main worktree, whose folder names the project. A clone that has none goes by this one. */
export function mainRootOf({ repository, here }: Pick<Scope, "repository"> & { here: { root: string } }): string {
  return repository && basename(repository.commonDir) === ".git" ? dirname(repository.commonDir) : here.root;
}

/** A reader of our own files, wherever the scope keeps them. */
export function readerOf({ cache, store, env, deadline }: Scope): FileReader {
  const { objects } = store.committed;
  return new FileReader({ cache: new CacheTable(cache, "files"), objects, progress: env.progress, deadline });
}

export function beginReading(scope: Scope): Reading {
  const { journal, store } = scope;
  // git looks at every session's file meanwhile. A failure is for whoever awaits the answer.
  const indexed = store.committed.indexed();
  indexed.catch(() => {});
  return {
    scope,
    files: readerOf(scope),
    history: codeHistoryOf(scope),
    indexed,
    refs: store.refs(),
    here: placeOf(scope),
    worktrees: store.checkouts().map((worktree) => ({ worktree, place: placeOf(scope, worktree) })),
    records: journal.live(),
  };
}

/** For a reader that judges a few entries which it has already. git is asked only for what that turns out to need. */
export function readingOnDemand(scope: Scope, knownRefs?: Refs): Reading {
  const { journal, store } = scope;
  const [whole, refs] = [onceOnly(() => beginReading(scope)), onceOnly(() => knownRefs ?? store.refs())];
  return {
    scope,
    history: codeHistoryOf(scope),
    here: placeOf(scope),
    records: journal.live(),
    get refs() {
      return refs();
    },
    get files() {
      return whole().files;
    },
    get indexed() {
      return whole().indexed;
    },
    get worktrees() {
      return whole().worktrees;
    },
  };
}

/** A hand edit that a reader has shown must not be lost afterwards. It takes the lock itself. */
export async function keepEditsSeen({ scope, worktrees }: Reading): Promise<void> {
  await keepHandEdits(
    scope,
    worktrees.map(({ worktree }) => worktree),
  );
}
