import type { JSONPath } from "jsonc-parser";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { locateWorkspace } from "../../project/workspace/locate.js";
import { REGISTRY_PATH, SCHEMA_VERSION } from "../../project/workspace/registry.js";
import { openState } from "../../project/workspace/state.js";
import { type RegisteredProject, readWorkspace, type Workspace } from "../../project/workspace/workspace.js";
import type { Apply } from "../../store/dry-run.js";
import { readText } from "../../store/files.js";
import { setJson } from "../../store/json-edits.js";
import { withLock } from "../../store/lock.js";
import { pathWithin } from "../../store/paths.js";
import { lockPath } from "../../store/state.js";
import { writeAtomically } from "../../store/writes.js";

export const EMPTY_REGISTRY: string = `${JSON.stringify({ schemaVersion: SCHEMA_VERSION, projects: {} }, null, 2)}\n`;

export function requireWorkspace(env: Env): string {
  const root = locateWorkspace(env)?.root;
  if (root) return root;
  const hint = "Name one with --workspace or MEMNYX_WORKSPACE, or make one with `memnyx workspace init`.";
  throw new MemnyxError("usage", `${env.cwd} is in no workspace.`, hint);
}

/** Runs `work` under the registry's lock, with the registry as it is by then. Throws if the registry is corrupt. */
export async function withRegistry<T>(
  env: Env,
  root: string,
  apply: Apply,
  work: (workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  const workspace = readWorkspace(env, root);
  const locked = () => withLock(lockPath(openState(env, root, apply)), () => work(readWorkspace(env, root)));
  // Taking the lock is itself a write, so a dry run works without it.
  return apply(locked) ?? work(workspace);
}

/** Changes one value under `projects`, or removes it when it is undefined. Other tools' keys and layout stay. */
export function writeRegistry(root: string, path: JSONPath, value: unknown): void {
  const file = pathWithin(root, REGISTRY_PATH);
  const text = setJson(readText(file) ?? EMPTY_REGISTRY, ["projects", ...path], value, file);
  writeAtomically(file, text, { durable: true });
}

export function requireProject({ projects }: Workspace, slug: string): RegisteredProject {
  const project = projects.find((one) => one.slug === slug);
  if (project) return project;
  throw new MemnyxError(
    "unknown-id",
    `There is no project "${slug}".`,
    "`memnyx workspace list` shows those there are.",
  );
}
