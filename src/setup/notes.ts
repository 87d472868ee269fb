import { NOTES_REF } from "../model/session/note.js";
import { isShared, type RepositoryScope } from "../project/scope.js";
import { localConfig, type SetupChange, setConfig } from "./plan/changes.js";
import { finding, RUN_INIT, type SetupStep } from "./plan/step.js";

const KEY = "notes.rewriteRef";

function missingConfig(scope: RepositoryScope): SetupChange[] {
  const values = localConfig(scope, KEY);
  return !isShared(scope) || values.includes(NOTES_REF) ? [] : setConfig(scope, KEY, [...values, NOTES_REF]);
}

/** Makes git copy our notes to the commits of an amend or a rebase. Other notes refs in the key stay. */
export const notes: SetupStep = {
  install: ({ scope, options }) => ({ changes: options.local ? [] : missingConfig(scope) }),

  uninstall(scope) {
    const others = localConfig(scope, KEY).filter((value) => value !== NOTES_REF);
    return { changes: setConfig(scope, KEY, others) };
  },

  examine: (scope) =>
    missingConfig(scope).map(() =>
      finding("notes-not-rewritten", "warning", "Notes would stay behind at an amend or a rebase.", RUN_INIT),
    ),
};
