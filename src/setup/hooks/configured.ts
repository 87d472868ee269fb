import { gitIsAtLeast } from "../../git/version.js";
import type { RepositoryScope } from "../../project/scope.js";
import { localConfig, type SetupChange, setConfig } from "../plan/changes.js";
import { HOOK_NAMES, type HookName, RUNTIME_HOOKS } from "./scripts.js";

// Newer git also runs hooks that its config names. memnyx uses that where it may not edit the hooks folder.

export function supportsConfiguredHooks({ repository }: RepositoryScope): boolean {
  return gitIsAtLeast(repository.git, "2.54");
}

export function configuredCommand(scope: RepositoryScope, hook: HookName): string | undefined {
  return localConfig(scope, `hook.memnyx-${hook}.command`)[0];
}

export function setConfiguredHooks(scope: RepositoryScope, wanted: boolean): SetupChange[] {
  return HOOK_NAMES.flatMap((hook) => {
    const command = `memnyx() { shim="${RUNTIME_HOOKS}/${hook}"; [ ! -f "$shim" ] || sh "$shim" "$@" || [ $? != 97 ]; }; memnyx`;
    return [
      ...setConfig(scope, `hook.memnyx-${hook}.command`, wanted ? [command] : []),
      ...setConfig(scope, `hook.memnyx-${hook}.event`, wanted ? [hook] : []),
    ];
  });
}
