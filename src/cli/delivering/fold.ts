import { type FoldOptions, fold } from "../../operations/fold.js";
import type { Command } from "../terminal/command.js";
import { describeFold } from "../terminal/fold-report.js";

export const command: Command<FoldOptions> = {
  summary: "move landed sessions' durable entries into shared memory, and commit",
  options: {
    branch: { type: "switch", help: "commit to memnyx/fold, for a protected default branch" },
    agent: { type: "text", value: "name", help: "who folds, as the roster has it; an exporter may not" },
  },
  writes: true,
  async run({ env, options, wording }) {
    const data = await fold(env, options);
    return { data, text: describeFold(data, wording) };
  },
};
