import { changesSinceFork, uncommittedPaths } from "../../git/work-tree.js";
import type { SearchedFiles } from "../../search/file-match.js";
import { readStart } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import type { Reading } from "./reading.js";

export interface Changes {
  uncommitted: string[];
  /** Those, and what the branch has committed since it left the default branch. */
  all: string[];
  warnings: string[];
}

/** A branch that changes more than this is about no file in particular. */
const MOST_FILES = 200;
const MOST_FILES_READ = 50;
const MOST_BYTES_OF_FILE = 64 * 1024;
const MOST_BYTES = 1024 * 1024;

/** The files that this branch changes, memory aside. git looks for them while the caller goes on. */
export function branchChanges(reading: Reading): Promise<Changes> {
  const changes = findChanges(reading);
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

async function findChanges({ scope, refs, commits }: Reading): Promise<Changes> {
  const { repository, layout } = scope;
  if (!repository || !commits) return { uncommitted: [], all: [], warnings: [] };
  const { git, head } = repository;
  const uncommitted = await uncommittedPaths(git, layout.dir);
  const base = refs.defaultTips[0]?.tip;
  const committed = head && base ? changesSinceFork(commits, base, head) : undefined;
  const paths = (committed ?? []).map(({ path }) => path).filter((path) => !layout.contains(path));
  const cannotTell = "Cannot tell where this branch left the default branch, so only uncommitted changes count.";
  return {
    uncommitted,
    all: [...new Set([...uncommitted, ...paths])],
    warnings: head && !committed ? [cannotTell] : [],
  };
}
