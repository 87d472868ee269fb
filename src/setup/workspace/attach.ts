import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { type CloneFiles, cloneAround } from "../../git/clone-files.js";
import { openPlaced } from "../../project/open/in-workspace.js";
import { readLink, writeLink } from "../../project/workspace/link.js";
import { projectsFolder, resolveProjects, type Workspace } from "../../project/workspace/workspace.js";
import type { Apply } from "../../store/dry-run.js";
import { isFolder, isLink } from "../../store/files.js";
import { isInside } from "../../store/paths.js";
import { realPathOf } from "../../store/probes.js";
import { create, MEMORY_FILES, missingOf, SESSION_FOLDERS } from "./scaffold.js";

export interface AttachedProject {
  /** The project's real path. */
  path: string;
  /** The files and folders that were made in it. */
  created: string[];
  warnings: string[];
}

/**
 * Makes `projects/<slug>` the project's folder, or a link to `target`, and scaffolds it. Each step can be repeated, so
 * a run that was cut short is completed by the next. Hold the registry's lock.
 */
export async function attach(
  env: Env,
  workspace: Workspace,
  slug: string,
  { target, apply }: { target: string | undefined; apply: Apply },
): Promise<AttachedProject> {
  const place = join(projectsFolder(workspace.root), slug);
  const path = target ?? presentFolder(env, workspace, slug) ?? place;
  requireFree(workspace, slug, path);
  const needsLink = path !== place && realPathOf(place) !== path;
  if (needsLink && existsSync(place) && !isLink(place)) {
    throw new MemnyxError("usage", `projects/${slug} is there already, and is not ${path}.`, "Choose another slug.");
  }
  const placement = { workspace, standing: "project" as const, slug, root: path, warnings: [] };
  const scope = isFolder(path)
    ? await openPlaced({ ...env, cwd: path }, placement, { dryRun: true, anywhere: true })
    : undefined;
  // A repository that has opted in keeps its memory in its own memory folder, and needs no scaffold.
  const missing = scope?.repository ? {} : missingOf(path, { ...MEMORY_FILES, ...SESSION_FOLDERS });
  const clone = externalClone(workspace.root, path);
  const earlier = clone && readLink(clone, env);
  apply(() => {
    create(path, missing);
    if (needsLink) link(env, place, path);
    if (clone && earlier !== workspace.root) writeLink(clone, env, workspace.root);
  });
  const warnings = [
    ...(earlier && earlier !== workspace.root
      ? [`${path} was linked to ${earlier}, and now finds this workspace.`]
      : []),
    ...(!clone && !isInside(workspace.root, path)
      ? [`${path} is no git clone, so it cannot link back. Enter it through ${place}, or set MEMNYX_WORKSPACE.`]
      : []),
  ];
  return { path, created: Object.keys(missing), warnings };
}

/** Takes the link out of a clone's config, unless another project is in that clone. */
export function unlinkClone(env: Env, { root, projects }: Workspace, slug: string, path: string): void {
  const clone = externalClone(root, path);
  const holdsAnother = projects.some(
    (one) => one.slug !== slug && one.path && cloneAround(one.path)?.commonDir === clone?.commonDir,
  );
  if (clone && !holdsAnother && readLink(clone, env) === root) writeLink(clone, env, undefined);
}

/** The project's clone, unless it is the workspace's own. Even one inside the workspace may have worktrees elsewhere. */
function externalClone(root: string, path: string): CloneFiles | undefined {
  const clone = cloneAround(path);
  return clone && !isInside(clone.root, root) ? clone : undefined;
}

/** What stands in `projects/` under this name already. A link that is broken, or came with a branch, is refused. */
function presentFolder(env: Env, { root }: Workspace, slug: string): string | undefined {
  const place = join(projectsFolder(root), slug);
  if (!isLink(place) && !existsSync(place)) return undefined;
  const [present] = resolveProjects(env, root, [{ slug, description: "", created: null }]);
  if (present?.path) return present.path;
  const message = `projects/${slug} is not a folder, or is a link that is broken or that git tracks.`;
  throw new MemnyxError("unsafe-path", message, "Give the project's folder with --path.");
}

function requireFree({ root, projects }: Workspace, slug: string, path: string): void {
  if (isInside(path, root)) {
    throw new MemnyxError("usage", `${path} holds the workspace itself.`, "Give the folder of one project.");
  }
  const holder = projects.find((one) => one.path === path && one.slug !== slug);
  if (holder)
    throw new MemnyxError("usage", `${path} is project ${holder.slug} already.`, "Use that slug, or remove it first.");
}

function link(env: Env, place: string, target: string): void {
  mkdirSync(dirname(place), { recursive: true });
  const temporary = join(dirname(place), `.link.${env.randomHex(8)}.tmp`);
  symlinkSync(target, temporary, "junction");
  try {
    renameSync(temporary, place);
  } finally {
    rmSync(temporary, { force: true });
  }
}
