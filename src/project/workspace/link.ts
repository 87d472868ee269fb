import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../env.js";
import type { CloneFiles } from "../../git/clone-files.js";
import { gitIn } from "../../git/run.js";

// A clone outside a workspace finds it by a key in its own config, which no branch can supply.

const KEY = "memnyx.workspace";

export function readLink({ root, commonDir }: CloneFiles, env: Env): string | undefined {
  const file = join(commonDir, "config");
  // A clone that has no link pays no call to git.
  const mayHaveOne = existsSync(file) && /^[ \t]*\[memnyx\][^[]*\bworkspace\s*=/im.test(readFileSync(file, "latin1"));
  return mayHaveOne ? gitIn(root, env.variables).ask(["config", "--file", file, "--get", KEY]) : undefined;
}

/** Undefined removes the link. */
export function writeLink({ root, commonDir }: CloneFiles, env: Env, workspace: string | undefined): void {
  const change = workspace === undefined ? ["--unset-all", KEY] : ["--replace-all", KEY, workspace];
  gitIn(root, env.variables).run(["config", "--file", join(commonDir, "config"), ...change]);
}
