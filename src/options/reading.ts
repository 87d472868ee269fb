import type { BriefOptions } from "../brief/write.js";
import { KIND_NAMES } from "../model/entry/entry.js";
import type { RecallOptions } from "../operations/recall.js";
import type { StatusOptions } from "../operations/status.js";
import type { OptionTable } from "./schema.js";

export const BRIEF_OPTIONS: OptionTable<BriefOptions> = {
  intent: { type: "text", argument: "[intent]", help: "what you are about to do (default: the open session's goal)" },
  budget: { type: "count", value: "chars", help: "the most characters that the brief may have (default: 8000)" },
  agent: { type: "text", value: "name", help: "the agent's name, as the roster has it" },
};

export const RECALL_OPTIONS: OptionTable<RecallOptions> = {
  query: { type: "text", argument: "[query...]", help: "words, or an entry's id for its history too" },
  path: { type: "text", value: "path", help: "only entries that cite this file or folder" },
  diff: { type: "switch", help: "only entries that cite a file which this branch changes" },
  remote: { type: "switch", help: "also what teammates' fetched, unmerged branches hold" },
  kind: { type: "text", value: "kind", choices: KIND_NAMES, hasSynonyms: true, help: "only entries of this kind" },
  limit: { type: "count", value: "n", help: "the most entries to show (default: 10)" },
};

export const STATUS_OPTIONS: OptionTable<StatusOptions> = {
  all: { type: "switch", help: "also the sessions that have landed, were abandoned or are empty" },
};
