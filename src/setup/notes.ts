import { NOTES_REF } from "../model/session/note.js";
import type { RepositoryScope } from "../project/scope.js";
import { localConfig, setConfig } from "./plan/changes.js";
import { finding, RUN_INIT, type SetupStep } from "./plan/step.js";

const KEY = "notes.rewriteRef";

/** A glob that matches our ref alone. Given the plain name, git warns at every amend and rebase until the ref exists. */
const PATTERN = NOTES_REF.replace(/.$/, "[$&]");

function splitValues(scope: RepositoryScope): { ours: string[]; others: string[] } {
  const values = localConfig(scope, KEY);
  const isOurs = (value: string) => value === PATTERN || value === NOTES_REF;
  return { ours: values.filter(isOurs), others: values.filter((value) => !isOurs(value)) };
}

/** Makes git copy our notes to the commits of an amend or a rebase. Other notes refs in the key stay. */
export const notes: SetupStep = {
  area: "Notes",
  install({ scope }) {
    const { ours, others } = splitValues(scope);
    if (ours.join() === PATTERN) return { changes: [] };
    return {
      changes: setConfig(scope, KEY, [...others, PATTERN]),
      summary: "link commits to their sessions, also after an amend or a rebase",
    };
  },

  uninstall: (scope) => ({ changes: setConfig(scope, KEY, splitValues(scope).others) }),

  examine: (scope) =>
    splitValues(scope).ours.length === 0
      ? [finding("notes-not-rewritten", "warning", "Notes would stay behind at an amend or a rebase.", RUN_INIT)]
      : [],
};

/** A `--local` clone writes no notes, but it may have shared its memory before. */
export const earlierNotes: SetupStep = {
  area: notes.area,
  install: (setup) => (splitValues(setup.scope).ours.length > 0 ? notes.install(setup) : { changes: [] }),
  uninstall: notes.uninstall,
};
