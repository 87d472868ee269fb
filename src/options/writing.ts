import { DECAYS, KIND_NAMES } from "../model/entry/entry.js";
import type { CheckpointOptions } from "../operations/checkpoint.js";
import type { ConfirmOptions } from "../operations/confirm.js";
import type { FinalizeOptions } from "../operations/finalize.js";
import type { ReconcileOptions } from "../operations/reconcile.js";
import type { RememberOptions } from "../operations/remember.js";
import { type OptionTable, SESSION_OPTION } from "./schema.js";

export const REMEMBER_OPTIONS: OptionTable<RememberOptions> = {
  text: { type: "text", argument: "<text>", readsStandardInput: true, help: "one claim, stated as a present fact" },
  kind: {
    type: "text",
    value: "kind",
    choices: KIND_NAMES,
    hasSynonyms: true,
    help: "the first five kinds are durable (default: note)",
  },
  why: { type: "text", help: "the reason" },
  evidence: { type: "list", value: "ref", help: "paths, commits or links that bear it out" },
  when: { type: "text", help: "the error text that should bring it back when a command fails" },
  decay: { type: "text", value: "class", choices: DECAYS, help: "how fast it goes stale (default: by kind)" },
  supersedes: { type: "list", value: "id", help: "the ids of the entries that it replaces" },
  buildsOn: { type: "list", value: "id", help: "the ids of the entries that it rests on" },
  private: { type: "switch", help: "keep it in this clone only" },
  session: SESSION_OPTION,
};

export const CONFIRM_OPTIONS: OptionTable<ConfirmOptions> = {
  ids: { type: "list", argument: "<id...>", help: "the ids of the entries that you have checked against the code" },
  session: SESSION_OPTION,
};

export const CHECKPOINT_OPTIONS: OptionTable<Omit<CheckpointOptions, "automatic">> = {
  next: { type: "text", help: "the next step" },
  context: { type: "list", help: "what someone who resumes must know" },
  tests: { type: "text", help: "the state of the tests" },
  commit: { type: "switch", help: "also commit the open session" },
  session: SESSION_OPTION,
};

export const FINALIZE_OPTIONS: OptionTable<FinalizeOptions> = {
  outcome: { type: "text", help: "where the work stands at the end" },
  done: {
    type: "list",
    value: "item",
    help: "the items or follow-ups that the user agrees are finished, by words or id",
  },
  fold: { type: "switch", help: "fold into shared memory on this branch, now" },
  strict: { type: "switch", help: "refuse while a section is still a placeholder" },
  session: SESSION_OPTION,
};

/** `patch` names a file on the command line, and is the patch itself in a tool call. */
export const RECONCILE_OPTIONS: OptionTable<Omit<ReconcileOptions, "approve">> = {
  file: { type: "text", argument: "[file]", help: "the document; without one, each entry goes to its home" },
  patch: {
    type: "text",
    value: "json-file",
    readsStandardInput: true,
    help: "the change to make, in place of the session's entries",
  },
  yes: { type: "switch", short: "y", help: "write every change without asking" },
  keepFlagged: { type: "switch", help: "also write the items that were flagged as vague or short-lived" },
  again: { type: "switch", help: "offer anew what an earlier run wrote and someone has removed" },
  session: SESSION_OPTION,
};
