import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./sandbox.js";

export const HUSKY = join(PROJECT, "node_modules/husky/bin.js");

const modules = join(PROJECT, "test/tools/node_modules");
const lefthookBuild = existsSync(modules) && readdirSync(modules).find((name) => name.startsWith("lefthook-"));
export const LEFTHOOK = lefthookBuild ? join(modules, lefthookBuild, "bin/lefthook") : "lefthook";

export const PRETTIER = join(modules, ".bin/prettier");
export const PUBLINT = join(modules, ".bin/publint");
export const SIMPLE_GIT_HOOKS = join(modules, "simple-git-hooks/cli.js");

/** Skips a test where a program is missing. CI installs them all, so there a missing one is a failure. */
export function need(context, program) {
  const isMissing = spawnSync(program, ["--version"]).error !== undefined;
  if (isMissing && process.env.CI) throw new Error(`${program} is not installed`);
  context.skip(isMissing, `${program} is not installed`);
}
