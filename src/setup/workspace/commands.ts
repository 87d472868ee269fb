import { existsSync, mkdirSync, unlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { slugify } from "../../model/naming.js";
import { requireNoSecret } from "../../model/secrets.js";
import type { WriteOptions } from "../../project/options.js";
import { MARK } from "../../project/workspace/locate.js";
import { isProjectSlug, REGISTRY_PATH, WORKSPACE_SLUG } from "../../project/workspace/registry.js";
import {
  IDENTITY_FILE,
  projectProblems,
  projectsFolder,
  type RegisteredProject,
  readWorkspace,
} from "../../project/workspace/workspace.js";
import { applierFor } from "../../store/dry-run.js";
import { isFolder } from "../../store/files.js";
import { realPathOf } from "../../store/probes.js";
import { timestamp } from "../../text/time.js";
import { attach, unlinkClone } from "./attach.js";
import { EMPTY_REGISTRY, requireProject, requireWorkspace, withRegistry, writeRegistry } from "./registry.js";
import { create, IDENTITY_TEXT, MEMORY_FILES, missingOf, SESSION_FOLDERS } from "./scaffold.js";

export interface WorkspaceResult {
  workspace: string;
  /** The project that was added, updated or removed. */
  slug: string | null;
  /** Its real path. */
  path: string | null;
  /** What was scaffolded, relative to the project, or else to the workspace. */
  created: string[];
  warnings: string[];
}

export interface ProjectOptions extends WriteOptions {
  /** Its slug. To `addProject`, also the path of a folder, whose name then gives the slug. */
  project: string;
  description?: string | undefined;
  /** A folder or clone elsewhere, which `projects/<slug>` then links to. */
  path?: string | undefined;
}

/** Makes a folder a workspace. Running it again adds only what is missing. */
export async function initWorkspace(
  env: Env,
  options: WriteOptions & { folder?: string | undefined } = {},
): Promise<WorkspaceResult> {
  const folder = resolve(env.cwd, options.folder ?? env.variables.MEMNYX_WORKSPACE ?? ".");
  const apply = applierFor(options);
  apply(() => mkdirSync(folder, { recursive: true }));
  const root = realPathOf(folder) ?? folder;
  return withRegistry(env, root, apply, () => {
    // The file that marks the workspace is written last, so a workspace that can be found is complete.
    const own = { [IDENTITY_FILE]: IDENTITY_TEXT, "projects/": "", [REGISTRY_PATH]: EMPTY_REGISTRY, [MARK]: "" };
    const missing = missingOf(root, { ...MEMORY_FILES, ...SESSION_FOLDERS, ...own });
    apply(() => create(root, missing));
    return { workspace: root, slug: null, path: null, created: Object.keys(missing), warnings: [] };
  });
}

/** Scaffolds a project and registers it: a folder in `projects/`, or a link to one elsewhere. */
export async function addProject(env: Env, options: ProjectOptions): Promise<WorkspaceResult> {
  const { project, description = "" } = options;
  const apply = applierFor(options);
  const root = requireWorkspace(env);
  const isPath = options.path === undefined && namesFolder(env, root, project);
  const target = folderNamed(env, isPath ? project : options.path);
  const slug = requireSlug(isPath ? slugify(basename(resolve(env.cwd, project))) : project);
  await requireNoSecret(description, []);
  return withRegistry(env, root, apply, async (workspace) => {
    if (workspace.projects.some((one) => one.slug === slug)) {
      const hint = `\`memnyx workspace update ${slug}\` changes it.`;
      throw new MemnyxError("conflict", `Project ${slug} is registered already.`, hint);
    }
    const attached = await attach(env, workspace, slug, { target, apply });
    apply(() => writeRegistry(root, [slug], { description, created: timestamp(env.now()) }));
    return { workspace: root, slug, ...attached };
  });
}

/** Changes a project's description or the folder that it links to. Without either, it restores what `add` sets up. */
export async function updateProject(env: Env, options: ProjectOptions): Promise<WorkspaceResult> {
  const { project: slug, description } = options;
  const apply = applierFor(options);
  const target = folderNamed(env, options.path);
  await requireNoSecret(description ?? "", []);
  const root = requireWorkspace(env);
  return withRegistry(env, root, apply, async (workspace) => {
    const { path } = requireProject(workspace, slug);
    const attaches = target !== undefined || description === undefined;
    const attached = attaches ? await attach(env, workspace, slug, { target, apply }) : undefined;
    if (path && attached && attached.path !== path) apply(() => unlinkClone(env, workspace, slug, path));
    if (description !== undefined) apply(() => writeRegistry(root, [slug, "description"], description));
    return { workspace: root, slug, path, created: [], warnings: [], ...attached };
  });
}

/** Takes a project out of the registry, and removes the links to and from it. Its files and sessions stay. */
export async function removeProject(env: Env, options: WriteOptions & { project: string }): Promise<WorkspaceResult> {
  const root = requireWorkspace(env);
  const apply = applierFor(options);
  return withRegistry(env, root, apply, (workspace) => {
    const { slug, path, linked } = requireProject(workspace, options.project);
    apply(() => {
      writeRegistry(root, [slug], undefined);
      if (linked) unlinkSync(join(projectsFolder(root), slug));
      if (path) unlinkClone(env, workspace, slug, path);
    });
    return { workspace: root, slug, path, created: [], warnings: [] };
  });
}

export function listProjects(env: Env): { workspace: string; projects: RegisteredProject[]; warnings: string[] } {
  const workspace = readWorkspace(env, requireWorkspace(env));
  return { workspace: workspace.root, projects: workspace.projects, warnings: projectProblems(workspace) };
}

/** A bare name is a slug, unless it is that of a clone in this folder and of nothing in `projects/`. */
function namesFolder(env: Env, root: string, name: string): boolean {
  if (/^\.|[\\/]/.test(name)) return true;
  return name !== "" && existsSync(join(env.cwd, name, ".git")) && !existsSync(join(projectsFolder(root), name));
}

function folderNamed(env: Env, given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  const path = realPathOf(resolve(env.cwd, given));
  if (path && isFolder(path)) return path;
  throw new MemnyxError("usage", `${given} is not a folder.`, "Give an existing folder, or only a slug for a new one.");
}

function requireSlug(slug: string): string {
  if (isProjectSlug(slug) && slug !== WORKSPACE_SLUG && slug.length <= 100) return slug;
  const hint = `A slug has lower-case letters, digits and hyphens, starts with a letter, and is not "${WORKSPACE_SLUG}". For a folder with another name: \`memnyx workspace add SLUG --path FOLDER\`.`;
  throw new MemnyxError("usage", `"${slug}" cannot be a project's slug.`, hint);
}
