import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { Worktree } from "../../git/repository.js";
import { gitIn } from "../../git/run.js";
import { listWorktrees } from "../../git/worktrees.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isInside, pathWithin } from "../../store/paths.js";

/** Where git looks for one worktree's hooks. */
export interface HookLocation {
  folder: string;
  /** `shared`: outside this clone, so other repositories may use it too. */
  owner: "clone" | "work-tree" | "shared";
  /** The folder of committed scripts, when `folder` is the one that husky generates. */
  husky: string | undefined;
  /** `core.hooksPath`, as it is written. */
  configured: string | undefined;
}

export function ownHooksFolder({ repository }: RepositoryScope): string {
  return join(repository.commonDir, "hooks");
}

export function locateHooks(scope: RepositoryScope, worktree: Worktree = scope.repository): HookLocation {
  const configured = gitIn(worktree.root, scope.env.variables).ask(["config", "--type=path", "core.hooksPath"]);
  if (configured === undefined) return { folder: ownHooksFolder(scope), owner: "clone", husky: undefined, configured };
  const folder = resolve(worktree.root, configured);
  if (isInside(scope.repository.commonDir, folder)) return { folder, owner: "clone", husky: undefined, configured };
  const roots = isAbsolute(configured) ? listWorktrees(scope.repository).map(({ root }) => root) : [worktree.root];
  const root = roots.find((one) => isInside(one, folder));
  if (!root) return { folder, owner: "shared", husky: undefined, configured };
  // Throws where a branch has put a link on the way.
  pathWithin(root, folder.slice(root.length + 1));
  return { folder, owner: "work-tree", husky: basename(folder) === "_" ? dirname(folder) : undefined, configured };
}
