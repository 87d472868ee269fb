import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse, relative, resolve, sep } from "node:path";
import { type ClaudeMemory, claudeMemoryOf } from "../../agents/claude-memory.js";
import type { Config } from "../../config/config.js";
import { loadConfig } from "../../config/load.js";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { findRepository, type Repository } from "../../git/repository.js";
import { findPlacement, isTop, openScope } from "../../project/open.js";
import { hasOptedIn, type Scope, scopeIn, withScopeLock } from "../../project/scope.js";
import { ownClone } from "../../project/workspace/placement.js";
import { withLock } from "../../store/lock.js";
import { isInside } from "../../store/paths.js";
import { shortHash } from "../../text/hash.js";

/** The one project root whose curated documents a command reads and writes. It need not be in git. */
export interface Site {
  env: Env;
  root: string;
  config: Config;
  repository: Repository | undefined;
  /** Undefined unless the repository has opted in, or the folder is a workspace's scope. */
  scope: Scope | undefined;
  claudeMemory: ClaudeMemory | undefined;
  dryRun: boolean;
}

const SYSTEM_FOLDERS = [
  "/Users",
  "/home",
  "/tmp",
  "/private/tmp",
  "/var",
  "/private/var",
  "/etc",
  "/usr",
  "/System",
  "/Library",
  "/private",
];
const PERSONAL_FOLDERS = [".", "Desktop", "Documents", "Downloads", "Library", ".Trash"];

/** The site that a command in this folder acts on. `top` is set where that is a workspace, with projects below it. */
export async function openSite(env: Env, dryRun = false): Promise<{ site: Site; top: Scope | undefined }> {
  const placement = await findPlacement(env);
  if (!placement || placement.standing === "unregistered")
    return { site: await plainSite(env, dryRun), top: undefined };
  const scope = await openScope(env, { dryRun, anywhere: true });
  const site = await siteOfScope(scope);
  return { site, top: isTop(scope) && site.root === scope.repository.root ? scope : undefined };
}

async function plainSite(env: Env, dryRun: boolean): Promise<Site> {
  const repository = findRepository(env);
  const scope = repository && (await scopeIn(repository, env, { dryRun }));
  return siteAt(env, repository?.root ?? realpathSync(env.cwd), repository, scope, dryRun);
}

/** A workspace's scope is a site of its own, with its own sessions, even in a repository that holds others. */
export function siteOfScope(scope: Scope): Promise<Site> {
  const { env, layout, placement, repository, dryRun } = scope;
  if (!layout.inFolder) return siteAt(env, repository.root, repository, scope, dryRun);
  const clone = placement && ownClone(env.cwd, placement);
  const isAround = clone && clone.root !== repository.root && isInside(clone.root, repository.root);
  const own = clone && !isAround ? findRepository(env) : undefined;
  return siteAt(env, own?.root ?? repository.root, own, scope, dryRun);
}

async function siteAt(
  env: Env,
  root: string,
  repository: Repository | undefined,
  scope: Scope | undefined,
  dryRun: boolean,
): Promise<Site> {
  const mainRoot = repository && basename(repository.commonDir) === ".git" ? dirname(repository.commonDir) : root;
  return {
    env,
    root,
    config: scope?.config ?? (await loadConfig(root)),
    repository,
    scope: scope && hasOptedIn(scope) ? scope : undefined,
    claudeMemory: claudeMemoryOf(mainRoot, env.variables),
    dryRun,
  };
}

/** Only these very folders are refused: a project inside one is fine. */
export function requireProjectRoot({ root, env }: Site): void {
  const home = env.variables.HOME ?? env.variables.USERPROFILE;
  const personal = home ? PERSONAL_FOLDERS.map((name) => join(home, name)) : [];
  const dangerous = [parse(root).root, ...SYSTEM_FOLDERS, ...personal];
  if (!dangerous.some((folder) => existsSync(folder) && realpathSync(folder) === root)) return;
  const hint = "Run this in a project's own folder, or name one with -C.";
  throw new MemnyxError("unsafe-path", `${root} is not a project folder, so nothing was written.`, hint);
}

/** A file as results name it: from the root where it is inside, else in full. */
export function displayPath({ root }: Pick<Site, "root">, file: string): string {
  return (isInside(root, file) ? relative(root, file) : file).replaceAll(sep, "/");
}

/** A path of one project's result, as it is named from the top of the workspace. */
export function pathFrom(top: Pick<Site, "root">, { root }: Pick<Site, "root">, path: string): string {
  return displayPath(top, resolve(root, path));
}

/** One writer at a time. A repository that has not opted in gets nothing of ours in its `.git`. */
export async function withSiteLock<T>({ scope, env, root, dryRun }: Site, work: () => T | Promise<T>): Promise<T> {
  if (dryRun) return work();
  if (scope) return withScopeLock(scope, work);
  return withLock(join(env.variables.TMPDIR ?? tmpdir(), `memnyx-${shortHash(root)}-lock`), work);
}
