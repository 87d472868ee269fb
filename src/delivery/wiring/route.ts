import { join } from "node:path";
import { attempt } from "../../errors.js";
import type { Worktree } from "../../git/repository.js";
import { gitIsAtLeast } from "../../git/version.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isFolder } from "../../store/files.js";
import {
  callsShim,
  type HookName,
  isExecutable,
  isLefthookScript,
  lefthookConfigs,
  readHook,
  scriptPathOf,
} from "./hook-files.js";
import { type HookLocation, locateHooks, locateOwnHooks, realFolder } from "./location.js";

/** The way from git to our shim. */
export type HookRoute =
  /** git's config names the command. */
  | { through: "config"; command: string }
  /** The script that git runs has our lines, or husky's script behind it does. */
  | { through: "script" }
  /** pre-commit runs this script, which has our lines. */
  | { through: "pre-commit"; script: string }
  | { through: "lefthook" };

export function supportsConfiguredHooks({ repository }: RepositoryScope): boolean {
  return gitIsAtLeast(repository.git, "2.54");
}

/** What the files say, without running a hook. Undefined when they show no way. */
export function routeOf(
  scope: RepositoryScope,
  { root }: Worktree,
  { folder, husky, owner }: HookLocation,
  hook: HookName,
): HookRoute | undefined {
  const command = scope.repository.git.ask(["config", "--local", `hook.memnyx-${hook}.command`]);
  if (command && supportsConfiguredHooks(scope)) return { through: "config", command };
  const script = join(folder, hook);
  if (owner === "nobody" || !isExecutable(script)) return undefined;
  const slot = husky ? join(husky, hook) : scriptPathOf(folder, hook);
  if (callsShim(readHook(slot), hook))
    return husky || slot === script ? { through: "script" } : { through: "pre-commit", script: slot };
  const isLefthooks =
    isLefthookScript(readHook(script)) && lefthookConfigs(root).some(({ text }) => callsShim(text, hook));
  return isLefthooks ? { through: "lefthook" } : undefined;
}

/** For a clone that has run `init`, and whose pushes no longer reach memnyx. */
export function missingHookWarnings(scope: RepositoryScope): string[] {
  if (!isFolder(join(scope.stateDir, "runtime"))) return [];
  // A set-up that cannot be read is for `doctor` to explain.
  if (!attempt(() => lacksPrePush(scope)).value) return [];
  return [
    "memnyx's pre-push hook is gone here, so no push is checked for secrets or for memory left behind. `git memnyx doctor` says how to mend it.",
  ];
}

function lacksPrePush(scope: RepositoryScope): boolean {
  const location = locateHooks(scope);
  if (routeOf(scope, scope.repository, location, "pre-push")) return false;
  const script = join(location.folder, "pre-push");
  if (location.husky || !isExecutable(script)) return true;
  // Someone may have wired memnyx in by hand, or have a machine-wide hook that hands over to the clone's own.
  const text = readHook(realFolder(script)) ?? "";
  const handsOver = location.configured !== undefined && /--git-(common-)?dir|GIT_DIR|\.git\/hooks/.test(text);
  const own = handsOver ? readHook(scriptPathOf(locateOwnHooks(scope).folder, "pre-push")) : undefined;
  return !callsShim(text, "pre-push") && !callsShim(own, "pre-push");
}
