import type { BriefResult } from "../brief/write.js";
import { patchSchema } from "../curation/patch/patch-schema.js";
import { brief } from "../operations/brief.js";
import { checkpoint } from "../operations/checkpoint.js";
import { confirm } from "../operations/confirm.js";
import { finalize } from "../operations/finalize.js";
import { recall } from "../operations/recall.js";
import { type ReconcileOptions, reconcile } from "../operations/reconcile.js";
import { remember } from "../operations/remember.js";
import { status } from "../operations/status.js";
import { BRIEF_OPTIONS, RECALL_OPTIONS, STATUS_OPTIONS } from "../options/reading.js";
import {
  CHECKPOINT_OPTIONS,
  CONFIRM_OPTIONS,
  FINALIZE_OPTIONS,
  RECONCILE_OPTIONS,
  REMEMBER_OPTIONS,
} from "../options/writing.js";
import { inputFor, type Tool } from "./tool.js";

// Only a person may bring back what someone has removed.
const { again: _again, ...RECONCILE_INPUT } = RECONCILE_OPTIONS;

/** Each tool is the operation of the same name, with the command's options. */
export const TOOLS: Record<string, Tool> = {
  brief: {
    description: "What to know now: interrupted work, and the entries that bear on the intent. Call it as work begins.",
    effect: "reads",
    input: inputFor(BRIEF_OPTIONS),
    run: brief,
    prose: ({ text }: BriefResult) => text,
  },
  recall: {
    description: "Searches the project's memory, best match first, other worktrees' unmerged entries included.",
    effect: "reads",
    input: inputFor(RECALL_OPTIONS),
    run: recall,
  },
  remember: {
    description:
      "Records one entry in the current session. Keep what will still hold in a month, can be checked, and is not plain from the code. It is remembered only if an id comes back. If it replaces one of the `related` entries that come back, repeat the call with that id in `supersedes`, which amends it.",
    effect: "adds",
    input: inputFor(REMEMBER_OPTIONS),
    run: remember,
  },
  confirm: {
    description:
      "Says that entries still hold for the code as it is now. Call it for one that is marked stale, or whose cited code you changed, after checking it. If it no longer holds, supersede it with `remember`.",
    effect: "adds",
    input: inputFor(CONFIRM_OPTIONS),
    run: confirm,
  },
  checkpoint: {
    description: "Saves where the work stands, for whoever resumes it after an interruption.",
    effect: "adds",
    input: inputFor(CHECKPOINT_OPTIONS),
    run: checkpoint,
  },
  finalize: {
    description:
      "Completes the session, commits its memory and nothing else, and verifies that it will travel with the pull request. It pushes nothing.",
    effect: "adds",
    input: inputFor(FINALIZE_OPTIONS),
    run: finalize,
  },
  status: {
    description: "Lists the sessions of all worktrees that have not landed, each with its delivery.",
    effect: "reads",
    input: inputFor(STATUS_OPTIONS),
    run: status,
  },
  reconcile: {
    description:
      "Brings curated documents (status, decision records, instructions) up to date, section by section. Without `yes` it only gives each file's diff: show that to the user, and give `yes` only after they have agreed. It commits nothing.",
    effect: "edits",
    input: inputFor(RECONCILE_INPUT, { patch: patchSchema }),
    // The command writes some sections unasked, which a tool that promises a preview must not.
    run: (env, input: ReconcileOptions) => reconcile(env, { ...input, dryRun: !input.yes }),
  },
};
