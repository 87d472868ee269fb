import { existsSync } from "node:fs";
import { join } from "node:path";
import { callerFrom } from "../../agents/caller.js";
import { loadConfig } from "../../config/load.js";
import type { Env } from "../../env.js";
import { MemnyxError, toMemnyxError } from "../../errors.js";
import { folderLayout } from "../../model/layout.js";
import { Cache } from "../../store/cache.js";
import { type Apply, applierFor, skipChange } from "../../store/dry-run.js";
import type { WriteOptions } from "../options.js";
import type { Scope } from "../scope.js";
import { folderStore } from "../stores/folder.js";
import { FolderJournal } from "../stores/folder-journal.js";
import { ownClone, type Placement, projectPlacements } from "../workspace/placement.js";
import { openState } from "../workspace/state.js";
import { type OpenOptions, openRepositoryScope } from "./repository.js";

/** The repository here, if it has opted in. Any other scope keeps its sessions in its own folder. */
export async function openPlaced(env: Env, placement: Placement, options: OpenOptions): Promise<Scope> {
  const scope = (await optedIn(env, placement, options)) ?? (await openFolder(env, placement, options));
  return { ...scope, placement };
}

/** Runs `work` on each project of the workspace. What is wrong with one is added to `warnings`, and stops no other. */
export async function forEachProject<T>(
  top: Scope,
  options: WriteOptions,
  warnings: string[],
  work: (scope: Scope) => Promise<T>,
): Promise<T[]> {
  const { env, placement } = top;
  const results: T[] = [];
  // Two projects may be folders of one repository.
  const seen = new Set([top.stateDir]);
  for (const one of placement ? projectPlacements(placement.workspace) : []) {
    try {
      const scope = await openPlaced({ ...env, cwd: one.root }, one, { ...options, anywhere: true });
      if (!seen.has(scope.stateDir)) results.push(await work(scope));
      seen.add(scope.stateDir);
    } catch (thrown) {
      const { code, message, hint } = toMemnyxError(thrown);
      if (code === "internal") throw thrown;
      warnings.push(`Project ${one.slug} was passed over: ${message} ${hint}`);
    }
  }
  return results;
}

async function optedIn(env: Env, placement: Placement, options: OpenOptions): Promise<Scope | undefined> {
  if (!ownClone(env.cwd, placement)) return undefined;
  try {
    return await openRepositoryScope(env, options);
  } catch (error) {
    if (!(error instanceof MemnyxError) || !["not-opted-in", "not-a-repository"].includes(error.code)) throw error;
    // A clone's sessions are not split between two places because one branch lacks the folder.
    if (!options.anywhere && (await optedIn(env, placement, { ...options, anywhere: true }))) throw error;
    return undefined;
  }
}

async function openFolder(env: Env, { workspace, slug, root }: Placement, options: OpenOptions): Promise<Scope> {
  // Only the registry says which scope a folder's sessions belong to.
  if (workspace.fault) throw workspace.fault;
  const apply = applierFor(options);
  const stateDir = join(openState(env, workspace.root, apply), root === workspace.root ? "root" : `project-${slug}`);
  const config = await loadConfig(root, new Cache(stateDir, apply));
  const here = { root, head: undefined, branch: undefined, operation: undefined };
  return folderScope({ env, config, here, stateDir }, apply);
}

function folderScope(folder: Pick<Scope, "env" | "config" | "here" | "stateDir">, apply: Apply): Scope {
  const {
    env,
    here: { root },
    stateDir,
  } = folder;
  const layout = folderLayout((path) => existsSync(join(root, path)));
  const caller = callerFrom(env.variables)?.sessionId ?? "";
  const journal = new FolderJournal({ root, layout, stateDir, caller, apply });
  const asDryRun = () => folderScope(folder, skipChange);
  const scope = {
    ...folder,
    repository: undefined,
    layout,
    journal,
    cache: new Cache(stateDir, apply),
    apply,
    asDryRun,
  };
  return { ...scope, store: folderStore(scope) };
}
