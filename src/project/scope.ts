import { basename, join, resolve } from "node:path";
import type { Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import type { Env } from "../env.js";
import { isReadOnlyError, MemnyxError } from "../errors.js";
import { type Refs, readRefs } from "../git/refs.js";
import { openRepository, type Repository, type Worktree } from "../git/repository.js";
import { type Layout, layoutIn } from "../model/layout.js";
import { isFolder, readText } from "../store/files.js";
import { Journal, type Place } from "../store/journal.js";
import { withLock } from "../store/lock.js";
import { pathWithin } from "../store/paths.js";
import { cacheDirOf, lockPath, readHint, stateDirOf, writeHint } from "../store/state.js";
import { createOnce } from "../store/writes.js";
import type { WriteOptions } from "./options.js";
import type { Placement } from "./workspace/placement.js";

/** The memory of a repository, or of a workspace's scope, as one command sees it. */
export interface Scope {
  env: Env;
  repository: Repository;
  config: Config;
  layout: Layout;
  /** `memnyx` in the git common dir: all that is this clone's alone. */
  stateDir: string;
  /** Set up with `--local`: memory files are under `stateDir`, and nothing is committed. */
  local: boolean;
  journal: Journal;
  dryRun: boolean;
  /** Set in a workspace. */
  placement?: Placement;
}

export interface OpenOptions extends WriteOptions {
  /** Another branch's opt-in will do. */
  anywhere?: boolean;
}

const NO_SECOND_COPY = ".git is read-only here, so there is no second copy yet: only the file in the work tree.";

/** Throws unless the repository has opted in. */
export async function openRepositoryScope(env: Env, options: OpenOptions = {}): Promise<Scope> {
  const scope = await scopeIn(openRepository(env), env, options);
  const { repository, layout, journal } = scope;
  // A sparse checkout may leave the folder out.
  const inHead = () => repository.git.ask(["cat-file", "-e", `HEAD:${layout.dir}`]) !== undefined;
  if (hasOptedIn(scope) || inHead() || (options.anywhere && journal.live().length > 0)) return scope;
  const message = `This branch has not opted in to memnyx: it has no ${layout.dir}/.`;
  throw new MemnyxError("not-opted-in", message, "Run memnyx's `init` here, or merge the branch that has the folder.");
}

export async function scopeIn(repository: Repository, env: Env, { dryRun = false }: WriteOptions = {}): Promise<Scope> {
  const stateDir = stateDirOf(repository);
  const config = await loadConfig(repository.root, cacheDirOf({ stateDir }), dryRun || !isFolder(stateDir));
  if (!dryRun && isFolder(join(repository.root, config.dir))) writeHint(stateDir, "dir", config.dir);
  return scopeWith(config, repository, env, dryRun);
}

/** For the commands that must work while the config is malformed: they get the defaults, and the fault. */
export async function scopeDespiteConfig(
  repository: Repository,
  env: Env,
  { dryRun = false }: WriteOptions = {},
): Promise<{ scope: Scope; fault: MemnyxError | undefined }> {
  try {
    return { scope: await scopeIn(repository, env, { dryRun }), fault: undefined };
  } catch (fault) {
    if (!(fault instanceof MemnyxError)) throw fault;
    const defaults = await (await import("../config/parse.js")).parseConfig({});
    const dir = readHint(stateDirOf(repository), "dir") ?? defaults.dir;
    return { scope: scopeWith({ ...defaults, dir }, repository, env, dryRun), fault };
  }
}

function scopeWith(config: Config, repository: Repository, env: Env, dryRun: boolean): Scope {
  const stateDir = stateDirOf(repository);
  const journal = new Journal(stateDir);
  journal.persistent = !dryRun;
  const local = isFolder(join(stateDir, "local"));
  return { env, repository, config, layout: layoutIn(config.dir), stateDir, local, journal, dryRun };
}

export function hasOptedIn(scope: Scope): boolean {
  return scope.local || isFolder(memoryFile(scope, scope.layout.dir));
}

/** The folder that memory paths are relative to. */
export function memoryRoot(scope: Scope, worktree: Worktree = scope.repository): string {
  return scope.local && !scope.layout.inFolder ? join(scope.stateDir, "local") : worktree.root;
}

/** The absolute path of a memory file. Throws where a symbolic link would lead elsewhere. */
export function memoryFile(scope: Scope, path: string, worktree?: Worktree): string {
  return pathWithin(memoryRoot(scope, worktree), path);
}

/** One writer at a time in a clone. Where `.git` is read-only, the work goes ahead without the journal. */
export async function withScopeLock<T>(scope: Scope, work: () => T | Promise<T>, waitMs?: number): Promise<T> {
  if (scope.dryRun) return work();
  let locked = false;
  const lockedWork = () => {
    locked = true;
    scope.journal.refresh();
    return work();
  };
  try {
    return await withLock(lockPath(scope.stateDir), lockedWork, waitMs);
  } catch (error) {
    if (locked || !isReadOnlyError(error)) throw error;
    scope.journal.persistent = false;
    scope.journal.readOnly = true;
    const name = `memnyx-${scope.stateDir.replaceAll(/\W+/g, "-").slice(-120)}-lock`;
    return withLock(join(scope.env.variables.TMPDIR ?? (await import("node:os")).tmpdir(), name), lockedWork, waitMs);
  }
}

export function journalWarnings({ journal, layout }: Scope): string[] {
  return journal.readOnly && !layout.inFolder ? [NO_SECOND_COPY] : [];
}

export function projectRefs(scope: Scope): Refs {
  const remembered = rememberedDefaultBranch(scope);
  const refs = readRefs(scope.repository.git, { configured: scope.config.defaultBranch, remembered });
  if (refs.defaultBranch && scope.journal.persistent) writeHint(scope.stateDir, "default-branch", refs.defaultBranch);
  return refs;
}

/** What the last command found, for a hook that should not have to ask git. */
export function rememberedDefaultBranch({ config, stateDir }: Scope): string | undefined {
  return config.defaultBranch ?? readHint(stateDir, "default-branch");
}

/** `status` asks for each worktree's id many times. One that stands in for an id yet to be written is not kept. */
const worktreeIds = new WeakMap<Worktree, string>();

export function placeOf(scope: Scope, worktree: Worktree = scope.repository): Place {
  const id = worktreeIds.get(worktree) ?? worktreeId(scope, worktree);
  if (id !== basename(worktree.gitDir)) worktreeIds.set(worktree, id);
  return { branch: worktree.branch ?? null, worktree: id };
}

/** Stays the same when a worktree is moved, and differs when its folder's name is used again. */
function worktreeId({ repository, journal, env, stateDir }: Scope, { gitDir }: Worktree): string {
  if (resolve(gitDir) === resolve(repository.commonDir)) return ".";
  const file = join(gitDir, "memnyx-worktree");
  const known = readText(file);
  if (known) return known;
  if (journal.persistent && isFolder(stateDir)) createOnce(file, `${basename(gitDir)}-${env.randomHex(6)}`);
  return readText(file) || basename(gitDir);
}
