import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { cloneAround } from "../git/clone-files.js";
import { findRepository } from "../git/repository.js";
import { listWorktrees } from "../git/worktrees.js";
import { isFolder } from "../store/files.js";
import { isInside } from "../store/paths.js";

// Which folder a tool call acts in. A server keeps running when its agent moves to a worktree, so its own may be wrong.

const ROOTS_WAIT_MS = 2000;
const GIVE_CWD = "Give `cwd`: the absolute path of the folder that you are working in.";

/** The client's present root, or the server's own folder where that is in one, or where the client names none. */
export async function presentFolder(server: Server, own: string): Promise<string> {
  if (!server.getClientCapabilities()?.roots) return own;
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_WAIT_MS });
    const folders = roots.map(({ uri }) => fileURLToPath(uri)).filter(isFolder);
    return folders.some((folder) => isInside(folder, own)) ? own : (folders[0] ?? own);
  } catch {
    // Roots only improve on a guess, so a client that fails to give them fails no call.
    return own;
  }
}

export function requireFolder(folder: string): string {
  if (isAbsolute(folder) && isFolder(folder)) return folder;
  throw new MemnyxError("usage", `${folder} is not the absolute path of a folder.`, GIVE_CWD);
}

/** For a call that named no folder: says where it acted, if it could have meant another worktree. */
export function guessWarnings(env: Env): string[] {
  // A workspace needs no git.
  const repository = cloneAround(realpathSync(env.cwd)) && findRepository(env);
  if (!repository || listWorktrees(repository).length < 2) return [];
  const place = `${repository.root}, on ${repository.branch ?? "a detached HEAD"}`;
  return [`This call acted in ${place}, and the clone has other worktrees. ${GIVE_CWD}`];
}
