import { type ConfirmOptions, confirm } from "../../operations/confirm.js";
import { CONFIRM_OPTIONS } from "../../options/writing.js";
import { quoted } from "../../text/display.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<ConfirmOptions> = {
  summary: "say that entries still hold for the code as it is now",
  options: CONFIRM_OPTIONS,
  writes: true,
  examples: ["git memnyx confirm c26f2a7a86"],
  async run({ env, options, wording }) {
    const data = await confirm(env, options);
    const verb = wording("Confirmed", "Would confirm");
    return {
      data,
      text: lines(data.confirmed.map(({ id, kind, text }) => `${verb} ${kind} ${id}: ${quoted(text, 160)}`)),
    };
  },
};
