import * as z from "zod/mini";
import { patchSchema } from "../curation/patch/patch-schema.js";
import { DECAYS, KIND_NAMES } from "../model/entry/entry.js";
import { brief } from "../operations/brief.js";
import { checkpoint } from "../operations/checkpoint.js";
import { finalize } from "../operations/finalize.js";
import { recall } from "../operations/recall.js";
import { reconcile } from "../operations/reconcile.js";
import { remember } from "../operations/remember.js";
import { status } from "../operations/status.js";
import { optional, type Tool, tool } from "./tool.js";

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();
const amount = z.int().check(z.positive());
const session = optional(text, "The session's id. Needed only where several are open.");

/** Each tool is the operation of the same name, with the command's options. */
export const TOOLS: Record<string, Tool> = {
  brief: tool({
    description: "What to know now: interrupted work, and the entries that bear on the intent. Call it as work begins.",
    effect: "reads",
    input: {
      intent: optional(text, "What you are about to do."),
      budget: optional(amount, "The most characters that the brief may have."),
      agent: optional(text, "Your name, as the project's roster has it."),
    },
    async run(env, input) {
      const data = await brief(env, input);
      return { data, text: data.text };
    },
  }),

  recall: tool({
    description: "Searches the project's memory, best match first, other worktrees' unmerged entries included.",
    effect: "reads",
    input: {
      query: optional(text, "Words, or an entry's id."),
      path: optional(text, "Only entries that cite this file or folder."),
      diff: optional(flag, "Only entries that cite a file which this branch changes."),
      kind: optional(z.enum(KIND_NAMES), "Only entries of this kind."),
      limit: optional(amount, "The most entries to give. Default: 10."),
    },
    run: async (env, input) => ({ data: await recall(env, input) }),
  }),

  remember: tool({
    description:
      "Records one entry in the current session. Keep what will still hold in a month, can be checked, and is not plain from the code. It is remembered only if an id comes back.",
    effect: "adds",
    input: {
      text: text.check(z.describe("One claim, stated as a present fact.")),
      kind: optional(z.enum(KIND_NAMES), "The first five are durable. Default: note."),
      why: optional(text, "The reason."),
      evidence: optional(texts, "Paths, commits or links that bear it out."),
      decay: optional(z.enum(DECAYS), "How fast it goes stale. Default: by kind."),
      supersedes: optional(texts, "The ids of the entries that it replaces."),
      buildsOn: optional(texts, "The ids of the entries that it rests on."),
      private: optional(flag, "Keep it in this clone only."),
      session,
    },
    run: async (env, input) => ({ data: await remember(env, input) }),
  }),

  checkpoint: tool({
    description: "Saves where the work stands, for whoever resumes it after an interruption.",
    effect: "adds",
    input: {
      next: optional(text, "The next step."),
      context: optional(texts, "What someone who resumes must know."),
      tests: optional(text, "The state of the tests."),
      commit: optional(flag, "Also commit the open session."),
      session,
    },
    run: async (env, input) => ({ data: await checkpoint(env, input) }),
  }),

  finalize: tool({
    description:
      "Completes the session, commits its memory and nothing else, and verifies that it will travel with the pull request. It pushes nothing.",
    effect: "adds",
    input: {
      outcome: optional(text, "Where the work stands at the end."),
      done: optional(texts, "The workstream items that the user agrees are finished."),
      fold: optional(flag, "Fold into shared memory on this branch, now."),
      strict: optional(flag, "Refuse while a section is still a placeholder."),
      session,
    },
    run: async (env, input) => ({ data: await finalize(env, input) }),
  }),

  status: tool({
    description: "Lists the sessions of all worktrees that have not landed, each with its delivery.",
    effect: "reads",
    input: { all: optional(flag, "Also those that have landed, were abandoned or are empty.") },
    run: async (env, input) => ({ data: await status(env, input) }),
  }),

  reconcile: tool({
    description:
      "Brings curated documents (status, decision records, instructions) up to date, section by section. Without `yes` it only gives each file's diff: show that to the user first. It commits nothing.",
    effect: "edits",
    input: {
      file: optional(text, "The document. Without one, each item goes to its home."),
      patch: optional(patchSchema, "The change. Without one, the session's entries and git supply it."),
      yes: optional(flag, "Write the change. Give it only after the user has agreed to the diff."),
      keepFlagged: optional(flag, "Also write the items that were flagged as vague or short-lived."),
      session,
    },
    // The command writes some sections unasked, which a tool that promises a preview must not.
    run: async (env, input) => ({ data: await reconcile(env, { ...input, dryRun: !input.yes }) }),
  }),
};
