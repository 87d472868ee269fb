import type { BriefOptions } from "../../brief/write.js";
import { brief } from "../../operations/brief.js";
import { BRIEF_OPTIONS } from "../../options/reading.js";
import type { Command } from "../terminal/command.js";

export const command: Command<BriefOptions> = {
  summary: "print what to know now",
  options: BRIEF_OPTIONS,
  examples: ['git memnyx brief "rotate the refresh tokens" --budget 4000'],
  async run({ env, options }) {
    const data = await brief(env, options);
    return { data, text: data.text };
  },
};
