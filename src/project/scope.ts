import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import type { Config } from "../config/config.js";
import type { Env } from "../env.js";
import { isReadOnlyError, MemnyxError, systemCode } from "../errors.js";
import type { Repository, Worktree } from "../git/repository.js";
import type { Layout } from "../model/layout.js";
import type { Cache } from "../store/cache.js";
import type { Apply } from "../store/dry-run.js";
import type { Journal, JournalReader } from "../store/journal.js";
import { type Lock, withLock } from "../store/lock.js";
import { lockPath } from "../store/state.js";
import type { SessionStore } from "./session-store.js";
import type { Placement } from "./workspace/placement.js";

/** A folder that someone works in: a git worktree, or a workspace's plain folder, which has no branch and no head. */
export type Checkout = Omit<Worktree, "gitDir"> & { gitDir?: string };

/** A repository, or a workspace or one of its projects, as one command sees it. */
export interface Scope {
  env: Env;
  config: Config;
  /** Where the command runs. */
  here: Checkout;
  /** The same, with its git. A plain folder has none. */
  repository: Repository | undefined;
  layout: Layout;
  store: SessionStore;
  journal: JournalReader;
  /** The folder for all that stays on this machine. In a repository it is `memnyx` in the git common dir. */
  stateDir: string;
  cache: Cache;
  /** Every change to files or to git goes through this, which skips it in a dry run. */
  apply: Apply;
  /** In milliseconds since 1970. What readers have not indexed by then is left for the next command. */
  deadline?: number;
  /** The same scope for a look that must wait for no lock and record nothing. */
  asDryRun(): Scope;
  /** Set in a workspace. */
  placement?: Placement;
}

export interface RepositoryScope extends Scope {
  here: Repository;
  repository: Repository;
}

/** A scope whose lock is held, and whose journal may therefore be written. Only `withScopeLock` hands one out. */
export type Locked<S extends Scope = Scope> = S & Lock & { journal: Journal };

/** Whether commits carry this scope's memory to others, which they do not with `--local` or in a plain folder. */
export function isShared<S extends Scope>(scope: S): scope is S & RepositoryScope {
  return scope.store.isShared;
}

/** `consequence` completes "This clone keeps its memory to itself, so …". */
export function requireShared(scope: Scope, consequence: string, hint: string): void {
  if (isShared(scope)) return;
  throw new MemnyxError("usage", `This clone keeps its memory to itself (--local), so ${consequence}.`, hint);
}

/** One writer at a time in a clone. Where `.git` is read-only, the work goes ahead without the journal. */
export async function withScopeLock<S extends Scope, T>(
  scope: S,
  work: (scope: Locked<S>) => T | Promise<T>,
  waitMs?: number,
): Promise<T> {
  const locked = scope as Locked<S>;
  let isHeld = false;
  const lockAt = (path: string) => {
    const lockedWork = () => {
      isHeld = true;
      // Whoever had the lock since this scope was opened may have written to the journal, and committed.
      locked.journal.refresh();
      scope.store.catchUp();
      return work(locked);
    };
    // A dry run changes nothing, so it has nobody to wait for.
    return scope.apply(() => withLock(path, lockedWork, waitMs)) ?? work(locked);
  };
  try {
    return await lockAt(lockPath(scope.stateDir));
  } catch (error) {
    if (isHeld || !isReadOnlyError(error)) throw error;
    locked.journal.readOnly = true;
    const name = `memnyx-${scope.stateDir.replaceAll(/\W+/g, "-").slice(-120)}-lock`;
    // Where memory cannot be written either, as in a read-only sandbox, there is nothing for a lock to guard.
    if (!isWritable(scope.store.rootOf(scope.here))) return work(locked);
    return lockAt(join(scope.env.variables.TMPDIR ?? (await import("node:os")).tmpdir(), name));
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    return systemCode(error) !== "EROFS";
  }
}
