import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Worktree } from "../../git/repository.js";
import { withoutRepositoryVariables } from "../../git/run.js";
import { listWorktrees } from "../../git/worktrees.js";
import type { Finding } from "../../model/finding.js";
import type { RepositoryScope } from "../../project/scope.js";
import { hasBlock } from "../plan/blocks.js";
import { finding, RUN_INIT } from "../plan/step.js";
import { configuredCommand, supportsConfiguredHooks } from "./configured.js";
import { isExecutable, readHook, scriptPathOf } from "./folder.js";
import { findLefthookConfig, isLefthookScript, lefthookRuns } from "./lefthook.js";
import { type HookLocation, locateHooks } from "./location.js";
import { HOOK_NAMES, type HookName } from "./scripts.js";

const PROBE_TIMEOUT_MS = 20_000;
const ARGUMENTS: Record<HookName, string[]> = {
  "post-checkout": ["0", "0", "1"],
  "pre-push": ["origin", "origin"],
  "post-merge": ["0"],
};

export function probeHooks(scope: RepositoryScope): Finding[] {
  if (scope.env.variables.MEMNYX === "0") {
    return [finding("hooks-off", "warning", "MEMNYX=0 is set, so the hooks do nothing.", "Unset it.")];
  }
  return listWorktrees(scope.repository).flatMap((worktree) => {
    const location = locateHooks(scope, worktree);
    const silent = HOOK_NAMES.filter((hook) => !fires(scope, worktree, location, hook));
    if (silent.length === 0) return [];
    const [cause, hint] = explain(location);
    return [
      finding("hook-not-firing", "error", `${silent.join(", ")} will not fire in ${worktree.root}: ${cause}.`, hint),
    ];
  });
}

function explain({ folder, owner, husky, configured }: HookLocation): [cause: string, hint: string] {
  if (husky && existsSync(folder))
    return [`the scripts in ${husky} do not reach memnyx`, "Merge the branch that has them, or run `init` there."];
  if (husky)
    return [
      `husky's ${configured} is missing there`,
      "Run `init` in a worktree that has it, or install packages there.",
    ];
  if (configured !== undefined && !existsSync(folder)) {
    return [
      `core.hooksPath names ${configured}, which does not exist`,
      "`git config --show-origin core.hooksPath` says where it is set. Unset it there.",
    ];
  }
  const hint = owner === "shared" ? "`init --shared-hooks` adds memnyx to that folder." : RUN_INIT;
  return [`the hooks in ${folder} do not reach memnyx`, hint];
}

function fires(scope: RepositoryScope, worktree: Worktree, location: HookLocation, hook: HookName): boolean {
  const [program, ...args] = wayToFire(scope, worktree, location, hook) ?? [];
  if (!program) return false;
  const token = scope.env.randomHex(12);
  const { stdout, stderr } = spawnSync(program, [...args, ...ARGUMENTS[hook]], {
    cwd: worktree.root,
    env: { ...withoutRepositoryVariables(scope.env.variables), MEMNYX_PROBE: token },
    input: "",
    encoding: "utf8",
    timeout: PROBE_TIMEOUT_MS,
  });
  return `${stdout}${stderr}`.includes(`memnyx answers ${token}`);
}

/** A command that fires the hook as far as memnyx and no further: the user's own hooks may run a whole test suite. */
function wayToFire(
  scope: RepositoryScope,
  { root }: Worktree,
  { folder, husky }: HookLocation,
  hook: HookName,
): string[] | undefined {
  const configured = configuredCommand(scope, hook);
  if (configured && supportsConfiguredHooks(scope)) return ["sh", "-c", `${configured} "$@"`, hook];
  const script = join(folder, hook);
  if (!isExecutable(script)) return undefined;
  const throughGit = ["git", "hook", "run", hook, "--"];
  const slot = husky ? join(husky, hook) : scriptPathOf(folder, hook);
  if (hasBlock(readHook(slot))) return husky || slot === script ? throughGit : [slot];
  const isLefthooks = isLefthookScript(readHook(script)) && lefthookRuns(findLefthookConfig(root), hook);
  return isLefthooks ? [...throughGit, "--command", "memnyx", "--no-auto-install", "--skip-lfs"] : undefined;
}
