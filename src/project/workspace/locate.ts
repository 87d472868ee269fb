import { lstatSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { cloneAround, foldersUpFrom } from "../../git/clone-files.js";
import { isFolder } from "../../store/files.js";
import { realPathOf } from "../../store/probes.js";
import { ifPossible } from "../../store/writes.js";
import { readLink } from "./link.js";

// Every command in every repository comes through here, so it only looks at a few files.

export const MARK = ".claude/.workspace";

export interface WorkspaceLocation {
  /** Its real path. */
  root: string;
  /** By `--workspace` or `MEMNYX_WORKSPACE`. */
  isNamed: boolean;
}

/** The workspace that is named; else the one around this folder; else the one that this clone links to. */
export function locateWorkspace(env: Env): WorkspaceLocation | undefined {
  const named = env.variables.MEMNYX_WORKSPACE;
  if (named) return { root: requireWorkspaceAt(resolve(env.cwd, named)), isNamed: true };
  if (!isFolder(env.cwd)) return undefined;
  const here = realpathSync(env.cwd);
  // Whoever enters a linked project through the workspace is, by real path, outside it. The shell remembers the way.
  const { PWD } = env.variables;
  const ways = new Set([here, env.cwd, ...(PWD && realPathOf(PWD) === here ? [PWD] : [])]);
  const owners = [statSync(here).uid, process.getuid?.()];
  // Someone else's mark in a shared folder, such as /tmp, must not draw in all that is under it.
  const around = [...ways].flatMap((way) => [...foldersUpFrom(way)]).find((one) => isMarked(one, owners));
  const clone = around ? undefined : cloneAround(here);
  const root = around ?? (clone && readLink(clone, env));
  return root && isMarked(root) ? { root: realpathSync(root), isNamed: false } : undefined;
}

function requireWorkspaceAt(folder: string): string {
  if (isMarked(folder)) return realpathSync(folder);
  const hint = "Correct --workspace or MEMNYX_WORKSPACE, or run `memnyx workspace init` there.";
  throw new MemnyxError("usage", `${folder} is not a workspace: it has no ${MARK}.`, hint);
}

/** A branch could supply either name as a link. */
function isMarked(folder: string, owners?: readonly (number | undefined)[]): boolean {
  const look = (name: string) => ifPossible(() => lstatSync(join(folder, name), { throwIfNoEntry: false }));
  const mark = look(".claude")?.isDirectory() ? look(MARK) : undefined;
  return mark?.isFile() === true && (owners?.includes(mark.uid) ?? true);
}
