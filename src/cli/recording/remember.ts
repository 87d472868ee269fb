import { entryTooLarge, type RememberOptions, remember } from "../../operations/remember.js";
import { REMEMBER_OPTIONS } from "../../options/writing.js";
import type { Command } from "../terminal/command.js";
import { readStandardInput } from "../terminal/streams.js";

export const command: Command<RememberOptions> = {
  summary: "record an entry in the current session",
  options: REMEMBER_OPTIONS,
  writes: true,
  examples: [
    'git memnyx remember "Tokens live in an HttpOnly cookie" --kind decision --why "Scripts can read localStorage"',
  ],
  async run({ env, options, wording }) {
    const data = await remember(env, {
      ...options,
      text: options.text === "-" ? await readStandardInput(entryTooLarge) : options.text,
    });
    if (data.confirmed)
      return {
        data,
        text: `Already known: ${data.kind} ${data.id}. ${wording("Confirmed", "Would confirm")} it in ${data.path}`,
      };
    const verb = data.duplicate ? "Already recorded:" : wording("Recorded", "Would record");
    return { data, text: `${verb} ${data.kind} ${data.id} in ${data.path ?? "this clone only"}` };
  },
};
