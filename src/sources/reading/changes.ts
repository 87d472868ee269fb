import { realpathSync } from "node:fs";
import { posix } from "node:path";
import type { SearchedFiles } from "../../search/file-match.js";
import { readStart } from "../../store/files.js";
import { displayPath, isInside, pathWithin } from "../../store/paths.js";
import type { Reading } from "./reading.js";

export interface Changes {
  /** Undefined where git was asked about some folders only. */
  uncommitted: string[] | undefined;
  /** Those, and what the branch has committed since it left the default branch. */
  all: string[];
  warnings: string[];
}

/** A branch that changes more than this is about no file in particular. */
const MOST_FILES = 200;
const MOST_FOLDERS = 10;
const MOST_FILES_READ = 50;
const MOST_BYTES_OF_FILE = 64 * 1024;
const MOST_BYTES = 1024 * 1024;

/**
 * The files that this branch changes, memory aside. git looks for them while the caller goes on. To look at every file
 * of a very large work tree takes longer than a whole search. Unless the answer must be `exact`, an unstaged change counts
 * there only in a tracked file of the current folder, or beside a file that the branch has committed.
 */
export function branchChanges(reading: Reading, { exact = false } = {}): Promise<Changes> {
  const changes = findChanges(reading, exact);
  // A failure is for whoever awaits the answer.
  changes.catch(() => {});
  return changes;
}

/** The first of these paths, and the beginnings of the first few files, which may name entries. It follows no link. */
export function filesToSearchBy({ scope, files }: Reading, paths: readonly string[], most = MOST_FILES): SearchedFiles {
  const read = paths.slice(0, MOST_FILES_READ);
  const bytes = Math.min(MOST_BYTES_OF_FILE, Math.floor(MOST_BYTES / read.length));
  const texts = read.flatMap(
    (path) => files.attempt(() => readStart(pathWithin(scope.here.root, path), bytes), true) ?? [],
  );
  return { paths: paths.slice(0, most), texts };
}

async function findChanges({ scope, refs, history }: Reading, exact: boolean): Promise<Changes> {
  const { here, layout, env } = scope;
  const base = refs.defaultTips[0]?.tip;
  const sinceFork = here.head && base ? history.pathsSinceFork(base, here.head) : undefined;
  const isWork = (path: string) => !layout.contains(path);
  const committed = (sinceFork ?? []).filter(isWork);
  const cannotTell = "Cannot tell where this branch left the default branch, so only uncommitted changes count.";
  const warnings = here.head && !sinceFork ? [cannotTell] : [];
  function nearFolders(): string[] {
    const current = realpathSync(env.cwd);
    const own = isInside(here.root, current) ? displayPath(here, current) || "." : ".";
    return [...new Set([own, ...committed.map((path) => posix.dirname(path))])].slice(0, MOST_FOLDERS);
  }
  const nearby = exact ? undefined : history.uncommittedIn(nearFolders);
  if (nearby)
    return { uncommitted: undefined, all: [...new Set([...(await nearby).filter(isWork), ...committed])], warnings };
  const uncommitted = await history.uncommitted();
  return { uncommitted, all: [...new Set([...uncommitted, ...committed])], warnings };
}
