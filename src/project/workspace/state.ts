import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { cloneAround } from "../../git/clone-files.js";
import { gitIn } from "../../git/run.js";
import type { Apply } from "../../store/dry-run.js";
import { isFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { writeIfPossible } from "../../store/writes.js";

const STATE = ".claude/memnyx";

/**
 * The folder for what a repository keeps in `.git`: locks, caches, approvals and private entries. memnyx trusts what is
 * in it, so it must not have come with a branch.
 */
export function openState(env: Env, root: string, apply: Apply): string {
  const folder = pathWithin(root, STATE);
  if (existsSync(folder) && cloneAround(join(root, ".claude"))) requireUntracked(env, root);
  const ignore = join(folder, ".gitignore");
  if (!existsSync(ignore)) apply(() => writeIfPossible(ignore, "*\n"));
  return folder;
}

function requireUntracked(env: Env, root: string): void {
  const tracked = gitIn(join(root, ".claude"), env.variables).run(["ls-files", "-z", "--", ":(icase)memnyx"]);
  if (tracked === "" && isFolder(join(root, STATE))) return;
  const message = `${join(root, STATE)} is for this machine alone, and git tracks files in it.`;
  throw new MemnyxError("unsafe-path", message, `Take them out: \`git rm -r ${STATE}\`.`);
}
