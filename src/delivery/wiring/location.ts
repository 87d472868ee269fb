import { readlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { foldersUpFrom } from "../../git/clone-files.js";
import type { Worktree } from "../../git/repository.js";
import { gitIn } from "../../git/run.js";
import { listWorktrees } from "../../git/worktrees.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isFolder, isLink, statIfPresent } from "../../store/files.js";
import { isInside, pathWithin } from "../../store/paths.js";
import { realPathOf } from "../../store/probes.js";

const MOST_LINKS = 20;

/** Where git looks for one worktree's hooks. */
export interface HookLocation {
  /** With every link on the way resolved. */
  folder: string;
  /**
   * `shared`: outside this clone, so other repositories may use it too.
   * `nobody`: no folder can be there, as at /dev/null, so git runs no hook script.
   */
  owner: "clone" | "work-tree" | "shared" | "nobody";
  /** The folder of committed scripts, when `folder` is the one that husky generates. */
  husky: string | undefined;
  /** `core.hooksPath`, as it is written. */
  configured: string | undefined;
}

export function locateHooks(scope: RepositoryScope, worktree: Worktree = scope.repository): HookLocation {
  const configured = gitIn(worktree.root, scope.env.variables).ask(["config", "--type=path", "core.hooksPath"]);
  if (configured === undefined) return locateOwnHooks(scope);
  const path = resolve(worktree.root, configured);
  if (/^(nul)?$/i.test(configured)) return { folder: path, owner: "nobody", husky: undefined, configured };
  const roots = isAbsolute(configured) ? rootsOf(scope) : [worktree.root];
  const root = roots.find((one) => isInside(one, path));
  // Throws where a branch has put a link on the way.
  if (root && !isInside(scope.repository.commonDir, path)) pathWithin(root, path.slice(root.length + 1));
  return { ...locate(scope, path, () => roots), configured };
}

/** The git directory's own `hooks`, which git uses unless `core.hooksPath` is set. It may be a link to anywhere. */
export function locateOwnHooks(scope: RepositoryScope): HookLocation {
  return { ...locate(scope, join(scope.repository.commonDir, "hooks"), () => rootsOf(scope)), configured: undefined };
}

function rootsOf({ repository }: RepositoryScope): string[] {
  return listWorktrees(repository).map(({ root }) => root);
}

function locate(scope: RepositoryScope, path: string, roots: () => string[]): Omit<HookLocation, "configured"> {
  const folder = realFolder(path);
  const nearest = [...foldersUpFrom(folder)].find(statIfPresent) ?? folder;
  if (!isFolder(nearest)) return { folder, owner: "nobody", husky: undefined };
  if (isInside(realFolder(scope.repository.commonDir), folder)) return { folder, owner: "clone", husky: undefined };
  if (!roots().some((root) => isInside(root, folder))) return { folder, owner: "shared", husky: undefined };
  return { folder, owner: "work-tree", husky: basename(folder) === "_" ? dirname(folder) : undefined };
}

/** Where a path leads, also if its end is yet to be made. */
export function realFolder(path: string, links = 0): string {
  const real = realPathOf(path);
  if (real || dirname(path) === path) return real ?? path;
  const parent = realFolder(dirname(path), links);
  const next = join(parent, basename(path));
  return isLink(next) && links < MOST_LINKS ? realFolder(resolve(parent, readlinkSync(next)), links + 1) : next;
}
