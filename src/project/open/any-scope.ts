import type { Env } from "../../env.js";
import { isInside } from "../../store/paths.js";
import type { WriteOptions } from "../options.js";
import type { Scope } from "../scope.js";
import { locateWorkspace } from "../workspace/locate.js";
import type { Placement } from "../workspace/placement.js";
import { type OpenOptions, openRepositoryScope } from "./repository.js";

// Outside a workspace, none of the code for one is loaded.

/** The memory that a command in this folder acts on: its repository's, or that of its scope in a workspace. */
export async function openScope(env: Env, options: OpenOptions = {}): Promise<Scope> {
  const placement = await findPlacement(env);
  if (!placement) return openRepositoryScope(env, options);
  return (await import("./in-workspace.js")).openPlaced(env, placement, options);
}

export async function findPlacement(env: Env): Promise<Placement | undefined> {
  const located = locateWorkspace(env);
  return located && (await import("../workspace/placement.js")).placeIn(env, located);
}

/** A repository that merely lies somewhere under a workspace is not its top. */
export function isTop({ placement, here }: Scope): boolean {
  return placement?.standing === "workspace" && isInside(here.root, placement.workspace.root);
}

/**
 * Runs `work` on this scope and, at the top of a workspace, on each project in turn. A fault in one of those is a
 * warning.
 */
export async function acrossScopes<T>(
  top: Scope,
  work: (scope: Scope) => Promise<T>,
  options: WriteOptions = {},
): Promise<{ results: T[]; warnings: string[] }> {
  const results: T[] = [await work(top)];
  const warnings = [...(top.placement?.warnings ?? [])];
  if (!isTop(top)) return { results, warnings };
  const { forEachProject } = await import("./in-workspace.js");
  return { results: [...results, ...(await forEachProject(top, options, warnings, work))], warnings };
}
