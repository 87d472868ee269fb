import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { HOOK_NAMES, type HookName } from "../../delivery/wiring/hook-files.js";
import { type HookLocation, locateHooks } from "../../delivery/wiring/location.js";
import { routeOf } from "../../delivery/wiring/route.js";
import type { Worktree } from "../../git/repository.js";
import { withoutRepositoryVariables } from "../../git/run.js";
import { listWorktrees } from "../../git/worktrees.js";
import type { Finding } from "../../model/finding.js";
import type { RepositoryScope } from "../../project/scope.js";
import { finding, RUN_INIT } from "../plan/step.js";
import { explainNoFolder } from "./switched-off.js";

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
    const [cause, hint] = location.owner === "nobody" ? explainNoFolder(scope, worktree, location) : explain(location);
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
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: PROBE_TIMEOUT_MS,
  });
  return `${stdout}${stderr}`.includes(`memnyx answers ${token}`);
}

/** A command that fires the hook as far as memnyx and no further: the user's own hooks may run a whole test suite. */
function wayToFire(
  scope: RepositoryScope,
  worktree: Worktree,
  location: HookLocation,
  hook: HookName,
): string[] | undefined {
  const route = routeOf(scope, worktree, location, hook);
  const throughGit = ["git", "hook", "run", hook, "--"];
  switch (route?.through) {
    case "config":
      return ["sh", "-c", `${route.command} "$@"`, hook];
    case "script":
      return throughGit;
    case "pre-commit":
      return [route.script];
    case "lefthook":
      return [...throughGit, "--command", "memnyx", "--no-auto-install", "--skip-lfs"];
    default:
      return undefined;
  }
}
