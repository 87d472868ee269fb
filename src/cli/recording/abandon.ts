import { abandon } from "../../operations/abandon.js";
import type { SessionOptions } from "../../project/options.js";
import { count } from "../../text/text.js";
import { type Command, committedAs, lines, SESSION_OPTION } from "../terminal/command.js";

export const command: Command<SessionOptions> = {
  summary: "give a session up: nothing warns about it, rescues it or folds it",
  args: { "[id]": "the session (default: the current one)" },
  options: [SESSION_OPTION],
  writes: true,
  async run({ env, args: [id], flags }) {
    const data = await abandon(env, { ...flags, session: id ?? flags.session });
    const text = lines(
      `${flags.dryRun ? "Would abandon" : "Abandoned"} ${data.session}${committedAs(data.commit)}`,
      data.entries > 0 &&
        `This clone keeps its ${count(data.entries, "entry", "entries")}: \`git memnyx start --resume ${data.session}\` takes it up again.`,
    );
    return { data, text, warnings: data.warnings };
  },
};
