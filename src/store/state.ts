import { join } from "node:path";
import { isFolder, readText } from "./files.js";
import { writeIfPossible } from "./writes.js";

// The small files of `<git common dir>/memnyx`. The shims in hooks/ know these names too.

export function stateDirOf({ commonDir }: { commonDir: string }): string {
  return join(commonDir, "memnyx");
}

/** One-line files that let a shim decide without Node. Each can be worked out again. */
export type Hint = "dir" | "default-branch" | "default-tip";

export function readHint(stateDir: string, name: Hint): string | undefined {
  return readText(join(stateDir, name))?.trim() || undefined;
}

export function writeHint(stateDir: string, name: Hint, value: string): void {
  if (readHint(stateDir, name) !== value && isFolder(stateDir)) writeIfPossible(join(stateDir, name), `${value}\n`);
}

/** Where a clone that was set up with `--local` keeps its memory. The folder's existence is that choice. */
export function localMemoryOf(stateDir: string): string {
  return join(stateDir, "local");
}

/** Where `remember --private` keeps a file for each session. */
export function privateMemoryOf(stateDir: string): string {
  return join(stateDir, "private");
}

export function lockPath(stateDir: string): string {
  return join(stateDir, "lock");
}

export function hookErrorPath(stateDir: string): string {
  return join(stateDir, "last-hook-error");
}

/** For `doctor`. A clone that has not run `init` keeps none. */
export function recordHookFault(stateDir: string, line: string): void {
  if (isFolder(stateDir)) writeIfPossible(hookErrorPath(stateDir), `${line}\n`);
}

/** In a linked worktree's git directory: a name that stays its own when the worktree is moved. */
export const WORKTREE_ID_FILE = "memnyx-worktree";
