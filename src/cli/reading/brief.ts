import type { BriefOptions } from "../../brief/write.js";
import { brief } from "../../operations/brief.js";
import type { Command } from "../terminal/command.js";

export const command: Command<BriefOptions> = {
  summary: "print what to know now",
  args: { "[intent]": "what you are about to do (default: the open session's goal)" },
  options: [
    { flags: "--budget <chars>", help: "the most characters to print (default: 8000)", number: true },
    { flags: "--agent <name>", help: "the agent's name, as the roster has it" },
  ],
  examples: ['git memnyx brief "rotate the refresh tokens" --budget 4000'],
  async run({ env, args: [intent], flags }) {
    const data = await brief(env, { ...flags, intent });
    return { data, text: data.text, warnings: data.warnings };
  },
};
