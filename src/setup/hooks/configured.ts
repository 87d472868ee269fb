import { HOOK_NAMES } from "../../delivery/wiring/hook-files.js";
import type { RepositoryScope } from "../../project/scope.js";
import { type SetupChange, setConfig } from "../plan/changes.js";
import { RUNTIME_HOOKS } from "./scripts.js";

// Newer git also runs hooks that its config names. memnyx uses that where it may not edit the hooks folder.

export function setConfiguredHooks(scope: RepositoryScope, wanted: boolean): SetupChange[] {
  return HOOK_NAMES.flatMap((hook) => {
    const command = `memnyx() { shim="${RUNTIME_HOOKS}/${hook}"; [ ! -f "$shim" ] || sh "$shim" "$@" || [ $? != 97 ]; }; memnyx`;
    return [
      ...setConfig(scope, `hook.memnyx-${hook}.command`, wanted ? [command] : []),
      ...setConfig(scope, `hook.memnyx-${hook}.event`, wanted ? [hook] : []),
    ];
  });
}
