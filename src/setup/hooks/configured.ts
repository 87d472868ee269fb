import { gitIsAtLeast } from "../../git/version.js";
import type { Scope } from "../../project/scope.js";
import { type Change, localConfig, setConfig } from "../plan/changes.js";
import { RUNTIME_HOOKS } from "./runtime.js";
import { HOOK_NAMES, type HookName } from "./scripts.js";

// Newer git also runs hooks that its config names. That is the way in where the hooks folder is not ours to edit.

export function supportsConfiguredHooks({ repository }: Scope): boolean {
  return gitIsAtLeast(repository.git, "2.54");
}

export function configuredCommand(scope: Scope, hook: HookName): string | undefined {
  return localConfig(scope, `hook.memnyx-${hook}.command`)[0];
}

export function setConfiguredHooks(scope: Scope, wanted: boolean): Change[] {
  return HOOK_NAMES.flatMap((hook) => {
    const command = `memnyx() { shim="${RUNTIME_HOOKS}/${hook}"; [ ! -f "$shim" ] || sh "$shim" "$@" || [ $? != 97 ]; }; memnyx`;
    return [
      ...setConfig(scope, `hook.memnyx-${hook}.command`, wanted ? [command] : []),
      ...setConfig(scope, `hook.memnyx-${hook}.event`, wanted ? [hook] : []),
    ];
  });
}
