import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { type ClaudeMemory, claudeMemoryOf } from "../../agents/claude-memory.js";
import type { Config } from "../../config/config.js";
import { loadConfig } from "../../config/load.js";
import { type Env, homeFolder } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { findRepository, type Repository } from "../../git/repository.js";
import { findPlacement, isTop, openScope } from "../../project/open/any-scope.js";
import { scopeIn } from "../../project/open/repository.js";
import type { WriteOptions } from "../../project/options.js";
import { type Locked, type Scope, withScopeLock } from "../../project/scope.js";
import { ownClone } from "../../project/workspace/placement.js";
import { mainRootOf } from "../../sources/reading/reading.js";
import { type Apply, applierFor } from "../../store/dry-run.js";
import { type Lock, withLock } from "../../store/lock.js";
import { displayPath, isInside } from "../../store/paths.js";
import { realPathOf } from "../../store/probes.js";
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
  apply: Apply;
}

/** A site whose lock is held. Only `withSiteLock` hands one out. */
export type LockedSite = Site & Lock & { scope: Locked | undefined };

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
export async function openSite(env: Env, options: WriteOptions): Promise<{ site: Site; top: Scope | undefined }> {
  const placement = await findPlacement(env);
  if (!placement || placement.standing === "unregistered")
    return { site: await plainSite(env, options), top: undefined };
  const scope = await openScope(env, { ...options, anywhere: true });
  const site = siteOfScope(scope);
  return { site, top: isTop(scope) && site.root === scope.here.root ? scope : undefined };
}

async function plainSite(env: Env, options: WriteOptions): Promise<Site> {
  const repository = findRepository(env);
  if (repository) return siteOfScope(await scopeIn(repository, env, options));
  const root = realpathSync(env.cwd);
  const claudeMemory = claudeMemoryOf(root, env.variables);
  return {
    env,
    root,
    config: await loadConfig(root),
    repository,
    scope: undefined,
    claudeMemory,
    apply: applierFor(options),
  };
}

/** A workspace's scope is a site of its own, with its own sessions, even in a repository that holds others. */
export function siteOfScope(scope: Scope): Site {
  const { env, config, here, apply } = scope;
  const repository = scope.repository ?? repositoryWithin(scope);
  const root = (repository ?? here).root;
  const claudeMemory = claudeMemoryOf(mainRootOf({ repository, here: { root } }), env.variables);
  return { env, root, config, repository, scope: scope.store.hasOptedIn() ? scope : undefined, claudeMemory, apply };
}

/** A project may be a clone that has not opted in, and so keeps its sessions as a plain folder does. */
function repositoryWithin({ env, placement, here }: Scope): Repository | undefined {
  const clone = placement && ownClone(env.cwd, placement);
  const isAround = clone && clone.root !== here.root && isInside(clone.root, here.root);
  return clone && !isAround ? findRepository(env) : undefined;
}

/** Only these very folders are refused: a project inside one is fine. */
export function requireProjectRoot({ root, env }: Site): void {
  const home = homeFolder(env.variables);
  const personal = home ? PERSONAL_FOLDERS.map((name) => join(home, name)) : [];
  const dangerous = [parse(root).root, ...SYSTEM_FOLDERS, ...personal];
  if (!dangerous.some((folder) => realPathOf(folder) === root)) return;
  const hint = "Run this in a project's own folder, or name one with -C.";
  throw new MemnyxError("unsafe-path", `${root} is not a project folder, so nothing was written.`, hint);
}

/** A path of one project's result, as it is named from the top of the workspace. */
export function pathFrom(top: Pick<Site, "root">, { root }: Pick<Site, "root">, path: string): string {
  return displayPath(top, resolve(root, path));
}

/** One writer at a time. A repository that has not opted in gets nothing of ours in its `.git`. */
export async function withSiteLock<T>(site: Site, work: (site: LockedSite) => T | Promise<T>): Promise<T> {
  const { scope, env, root, apply } = site;
  const lockedWork = () => work(site as LockedSite);
  if (scope) return withScopeLock(scope, lockedWork);
  const path = join(env.variables.TMPDIR ?? tmpdir(), `memnyx-${shortHash(root)}-lock`);
  return apply(() => withLock(path, lockedWork)) ?? lockedWork();
}
