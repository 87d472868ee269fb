import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { type CloneFiles, cloneAround } from "../../git/clone-files.js";
import { isFolder, listFolder } from "../../store/files.js";
import { isInside } from "../../store/paths.js";
import { realPathOf } from "../../store/probes.js";
import { shellWord } from "../../text/shell.js";
import type { WorkspaceLocation } from "./locate.js";
import { isProjectSlug, WORKSPACE_SLUG } from "./registry.js";
import { projectProblems, projectsFolder, readWorkspaceDespiteRegistry, type Workspace } from "./workspace.js";

/** Where a folder stands to a workspace. The fifth case, outside it, has no placement. */
export type Standing = "project" | "external-clone" | "workspace" | "unregistered";

export interface Placement {
  workspace: Workspace;
  standing: Standing;
  /** The scope that sessions begun there belong to: a project's slug, or `workspace`. */
  slug: string;
  /** That scope's real path. */
  root: string;
  warnings: string[];
}

/** Classes the current folder by its real path. One that is outside a workspace which was named is refused. */
export function placeIn(env: Env, { root, isNamed }: WorkspaceLocation): Placement | undefined {
  if (!isFolder(env.cwd)) throw new MemnyxError("usage", `${env.cwd} is not a folder.`, "Give -C an existing folder.");
  const workspace = readWorkspaceDespiteRegistry(env, root);
  const here = realpathSync(env.cwd);
  const placement = classify(workspace, here);
  const { fault } = workspace;
  if (placement) return fault ? { ...placement, warnings: [`${fault.message} ${fault.hint}`] } : placement;
  if (isNamed) throw fault ?? outside(workspace, here);
  return undefined;
}

function classify(workspace: Workspace, here: string): Placement | undefined {
  const { root } = workspace;
  const inside = isInside(root, here);
  const project = projectAround(workspace, here);
  if (project) return { ...project, standing: inside ? "project" : "external-clone", warnings: [] };

  const own = { workspace, slug: WORKSPACE_SLUG, root };
  const name = unregisteredName(workspace, here);
  if (name !== undefined) return { ...own, standing: "unregistered", warnings: [howToRegister(root, name)] };
  return inside ? { ...own, standing: "workspace", warnings: projectProblems(workspace) } : undefined;
}

function outside(workspace: Workspace, here: string): MemnyxError {
  const { root } = workspace;
  const add = `memnyx --workspace ${shellWord(root)} workspace add ${shellWord(cloneAround(here)?.root ?? here)}`;
  const hint = `Change to the workspace or to one of its projects, or register this folder: \`${add}\`.`;
  const message = `${here} is outside the workspace ${root}, and in none of its projects.`;
  return new MemnyxError("usage", message, [hint, ...projectProblems(workspace)].join("\n"));
}

/** Each project that can be used, as if the command ran in its folder. */
export function projectPlacements(workspace: Workspace): Placement[] {
  return workspace.projects.flatMap(({ slug, path }): Placement[] => {
    if (!path) return [];
    const standing = isInside(workspace.root, path) ? "project" : "external-clone";
    return [{ workspace, standing, slug, root: path, warnings: [] }];
  });
}

/** The clone around a folder of a scope. The one around the whole workspace is not a project's own. */
export function ownClone(
  folder: string,
  { workspace, slug }: Pick<Placement, "workspace" | "slug">,
): CloneFiles | undefined {
  const clone = cloneAround(realPathOf(folder) ?? folder);
  return clone && (slug === WORKSPACE_SLUG || !isInside(clone.root, workspace.root)) ? clone : undefined;
}

/** The innermost one. A linked worktree, wherever it is, counts as its clone. */
function projectAround(workspace: Workspace, here: string): Placement | undefined {
  const clone = cloneAround(here);
  const main = clone && basename(clone.commonDir) === ".git" ? realPathOf(dirname(clone.commonDir)) : undefined;
  const folders = [here, ...(clone && main ? [join(main, relative(clone.root, here))] : [])];
  const candidates = projectPlacements(workspace)
    .filter(({ root }) => !isInside(root, workspace.root))
    .sort((a, b) => b.root.length - a.root.length);
  return folders.flatMap((folder) => candidates.filter(({ root }) => isInside(root, folder)))[0];
}

/** The name in `projects/` that holds this folder, or links to it. */
function unregisteredName({ root, projects }: Workspace, here: string): string | undefined {
  const folder = projectsFolder(root);
  if (isInside(root, here))
    return isInside(folder, here) ? relative(folder, here).split(sep)[0] || undefined : undefined;
  return listFolder(folder).find((name) => {
    const target = projects.some(({ slug }) => slug === name) ? undefined : realPathOf(join(folder, name));
    return target !== undefined && isInside(target, here);
  });
}

function howToRegister(root: string, name: string): string {
  const words = isProjectSlug(name) ? name : `SLUG --path ${shellWord(join(root, "projects", name))}`;
  const command = `memnyx workspace add ${words} --workspace ${shellWord(root)}`;
  return `projects/${name} is not registered, so its work counts as the workspace's. \`${command}\` registers it.`;
}

/** The folders whose agent settings are in effect, nearest first. An external clone does not get the workspace's. */
export function settingsFolders(nearest: string, placement: Placement | undefined): string[] {
  const inherits = placement !== undefined && isInside(placement.workspace.root, nearest);
  return [...new Set([nearest, ...(inherits ? [placement.root, placement.workspace.root] : [])])];
}
