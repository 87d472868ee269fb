import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../env.js";
import { attempt, type MemnyxError } from "../../errors.js";
import { cloneAround } from "../../git/clone-files.js";
import { fields, gitIn } from "../../git/run.js";
import { isFolder, listFolder, readText } from "../../store/files.js";
import { isInside, pathWithin } from "../../store/paths.js";
import { realPathOf } from "../../store/probes.js";
import { readLink } from "./link.js";
import { isProjectSlug, parseRegistry, REGISTRY_PATH, type Registration } from "./registry.js";

export const IDENTITY_FILE = "me/identity.md";

export interface RegisteredProject extends Registration {
  /** Its real path; null where it cannot be used. */
  path: string | null;
  /** `projects/<slug>` is a symbolic link. */
  linked: boolean;
  /** Why it cannot be used, and the next step. */
  problem: string | null;
}

export interface Workspace {
  /** Its real path. */
  root: string;
  projects: RegisteredProject[];
  /** What is wrong with the registry. The projects are then whatever stands in `projects/`. */
  fault?: MemnyxError;
}

/** Throws when the registry is corrupt. A project whose folder is gone is only a problem of that project. */
export function readWorkspace(env: Env, root: string): Workspace {
  const file = pathWithin(root, REGISTRY_PATH);
  const registered = parseRegistry(readText(file), file).sort((a, b) => (a.slug < b.slug ? -1 : 1));
  return { root, projects: resolveProjects(env, root, registered) };
}

/** For a repository that has opted in, whose own memory must not depend on the registry. */
export function readWorkspaceDespiteRegistry(env: Env, root: string): Workspace {
  const { value, fault } = attempt(() => readWorkspace(env, root));
  if (value) return value;
  const slugs = listFolder(projectsFolder(root)).filter(isProjectSlug).sort();
  const present = slugs.map((slug) => ({ slug, description: "", created: null }));
  return { root, projects: resolveProjects(env, root, present).filter(({ path }) => path), fault };
}

export function projectProblems({ projects }: Workspace): string[] {
  return projects.flatMap(({ problem }) => problem ?? []);
}

export function projectsFolder(root: string): string {
  return pathWithin(root, "projects");
}

export function resolveProjects(env: Env, root: string, registered: readonly Registration[]): RegisteredProject[] {
  const folder = projectsFolder(root);
  const entries = isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const folders = new Set(entries.filter((entry) => entry.isDirectory()).map(({ name }) => name));
  const links = entries.filter((entry) => entry.isSymbolicLink() && isProjectSlug(entry.name)).map(({ name }) => name);
  const supplied = suppliedByBranch(env, folder, links);
  return registered.map((registration) => {
    const { slug } = registration;
    if (folders.has(slug)) return { ...registration, path: join(folder, slug), linked: false, problem: null };
    const linked = links.includes(slug);
    const path = realPathOf(join(folder, slug));
    const unusable = (problem: string) => ({ ...registration, path: null, linked, problem });
    if (!path || !isFolder(path)) {
      const mend = `\`memnyx workspace update ${slug} --path FOLDER\` mends it, and \`memnyx workspace remove ${slug}\` drops it.`;
      return unusable(`projects/${slug} is ${linked ? "a broken link" : "missing"}. ${mend}`);
    }
    if (supplied.includes(slug) && !linksBack(env, path, root)) {
      const consent = `If it leads to your own clone, run \`memnyx workspace update ${slug} --path FOLDER\` with that clone's path.`;
      return unusable(`projects/${slug} is a link that git tracks, so it is not followed. ${consent}`);
    }
    return { ...registration, path, linked, problem: null };
  });
}

/** The links that may have come with a branch: all but those that git knows to be untracked. */
function suppliedByBranch(env: Env, folder: string, links: readonly string[]): readonly string[] {
  if (links.length === 0 || !cloneAround(folder)) return [];
  const untracked = fields(gitIn(folder, env.variables).ask(["ls-files", "-z", "--others", "--", ...links]), "\0");
  return links.filter((name) => !untracked.includes(name));
}

/** Only the clone's own user can have put that in its config. */
function linksBack(env: Env, path: string, root: string): boolean {
  const clone = cloneAround(path);
  return clone !== undefined && !isInside(clone.root, root) && realPathOf(readLink(clone, env) ?? path) === root;
}
