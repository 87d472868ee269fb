import { abandon } from "../../operations/abandon.js";
import { SESSION_OPTION } from "../../options/schema.js";
import type { SessionOptions } from "../../project/options.js";
import { count } from "../../text/display.js";
import { type Command, committedAs, lines } from "../terminal/command.js";

export const command: Command<SessionOptions & { id?: string }> = {
  summary: "give a session up: nothing warns about it, rescues it or folds it",
  options: {
    id: { type: "text", argument: "[id]", help: "the session (default: the current one)" },
    session: SESSION_OPTION,
  },
  writes: true,
  async run({ env, options, wording }) {
    const data = await abandon(env, { ...options, session: options.id ?? options.session });
    const text = lines(
      `${wording("Abandoned", "Would abandon")} ${data.session}${committedAs(data.commit)}`,
      data.entries > 0 &&
        `This clone keeps its ${count(data.entries, "entry", "entries")}: \`git memnyx start --resume ${data.session}\` takes it up again.`,
    );
    return { data, text };
  },
};
