import { basename, dirname, join, resolve, sep } from "node:path";
import { listFolder, readText } from "../store/files.js";
import { WORKTREE_ID_FILE } from "../store/state.js";
import { foldersUpFrom, gitDirOf } from "./clone-files.js";
import type { Repository, Worktree } from "./repository.js";

/** How many folders above the clone, and of the worktree's old path, are tried. */
const DEPTH = 4;

/**
 * A worktree that git no longer finds, because it or its clone was moved by hand. `id` is what `placeOf` calls it. It
 * may be where it was, or have moved along with the clone or with a folder around both.
 */
export function findMovedWorktree(
  { commonDir }: Repository,
  known: readonly Worktree[],
  id: string,
): string | undefined {
  const gitDirs = listFolder(join(commonDir, "worktrees")).map((name) => join(commonDir, "worktrees", name));
  const lost = gitDirs.filter((gitDir) => !known.some((worktree) => resolve(worktree.gitDir) === gitDir));
  const gitDir = lost.find((one) => (readText(join(one, WORKTREE_ID_FILE)) || basename(one)) === id);
  if (!gitDir) return undefined;
  const oldRoot = dirname(resolve(gitDir, readText(join(gitDir, "gitdir"))?.trim() ?? ""));
  const endings = Array.from({ length: DEPTH }, (_, depth) => oldRoot.split(sep).slice(-depth - 1));
  const around = [...foldersUpFrom(dirname(commonDir))].slice(0, DEPTH);
  const candidates = [oldRoot, ...around.flatMap((folder) => endings.map((ending) => join(folder, ...ending)))];
  return candidates.find((root) => gitDirOf(root)?.endsWith(join("worktrees", basename(gitDir))));
}
