import { join } from "node:path";
import { loadConfig } from "../../config/load.js";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { openRepository, type Repository } from "../../git/repository.js";
import { layoutIn } from "../../model/layout.js";
import { Cache } from "../../store/cache.js";
import { type Apply, applierFor, skipChange } from "../../store/dry-run.js";
import { isFolder } from "../../store/files.js";
import { Journal } from "../../store/journal.js";
import { localMemoryOf, readHint, stateDirOf, writeHint } from "../../store/state.js";
import type { WriteOptions } from "../options.js";
import type { RepositoryScope } from "../scope.js";
import { localStore, repositoryStore } from "../stores/repository.js";

export interface OpenOptions extends WriteOptions {
  /** Another branch's opt-in will do. */
  anywhere?: boolean;
  /** The repository around the folder, where the caller knows it already. */
  repository?: Repository | undefined;
}

/** Throws unless the repository has opted in. */
export async function openRepositoryScope(env: Env, options: OpenOptions = {}): Promise<RepositoryScope> {
  const scope = await scopeIn(options.repository ?? openRepository(env), env, options);
  const { repository, layout, journal } = scope;
  // A sparse checkout may leave the folder out.
  const inHead = () => repository.git.ask(["cat-file", "-e", `HEAD:${layout.dir}`]) !== undefined;
  if (scope.store.hasOptedIn() || inHead() || (options.anywhere && journal.live().length > 0)) return scope;
  const message = `This branch has not opted in to memnyx: it has no ${layout.dir}/.`;
  throw new MemnyxError("not-opted-in", message, "Run memnyx's `init` here, or merge the branch that has the folder.");
}

export async function scopeIn(repository: Repository, env: Env, options: WriteOptions = {}): Promise<RepositoryScope> {
  const stateDir = stateDirOf(repository);
  const apply = applierFor(options);
  // A clone that has nothing of ours yet gets no cache.
  const config = await loadConfig(repository.root, isFolder(stateDir) ? new Cache(stateDir, apply) : undefined);
  if (isFolder(join(repository.root, config.dir))) apply(() => writeHint(stateDir, "dir", config.dir));
  return repositoryScope({ config, repository, env }, apply);
}

/** For the commands that must work while the config is malformed: they get the defaults, and the fault. */
export async function scopeDespiteConfig(
  repository: Repository,
  env: Env,
  options: WriteOptions = {},
): Promise<{ scope: RepositoryScope; fault: MemnyxError | undefined }> {
  try {
    return { scope: await scopeIn(repository, env, options), fault: undefined };
  } catch (fault) {
    if (!(fault instanceof MemnyxError)) throw fault;
    const defaults = await (await import("../../config/parse.js")).parseConfig({});
    const config = { ...defaults, dir: readHint(stateDirOf(repository), "dir") ?? defaults.dir };
    return { scope: repositoryScope({ config, repository, env }, applierFor(options)), fault };
  }
}

export function repositoryScope(
  { config, repository, env }: Pick<RepositoryScope, "config" | "repository" | "env">,
  apply: Apply,
): RepositoryScope {
  const stateDir = stateDirOf(repository);
  const state = { stateDir, journal: new Journal(stateDir, apply), cache: new Cache(stateDir, apply), apply };
  const asDryRun = () => repositoryScope({ config, repository, env }, skipChange);
  const scope = { env, config, here: repository, repository, layout: layoutIn(config.dir), asDryRun, ...state };
  return { ...scope, store: (isFolder(localMemoryOf(stateDir)) ? localStore : repositoryStore)(scope) };
}
