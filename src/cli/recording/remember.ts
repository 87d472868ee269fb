import { DECAYS, KIND_NAMES } from "../../model/entry/entry.js";
import { type RememberOptions, remember } from "../../operations/remember.js";
import { type Command, SESSION_OPTION } from "../terminal/command.js";
import { readStandardInput } from "../terminal/streams.js";

export const command: Command<Omit<RememberOptions, "text">> = {
  summary: "record an entry in the current session",
  args: { "<text>": "the entry; - reads standard input" },
  options: [
    { flags: "--kind <kind>", help: `${KIND_NAMES.join(", ")}; the first five are durable (default: note)` },
    { flags: "--why <text>", help: "the reason" },
    { flags: "--evidence <ref>", help: "a path, commit or link that bears it out", repeatable: true },
    { flags: "--decay <class>", help: "how fast it goes stale (default: by kind)", choices: DECAYS },
    { flags: "--supersedes <id>", help: "the entry that this one replaces", repeatable: true },
    { flags: "--builds-on <id>", help: "an entry that this one rests on", repeatable: true },
    { flags: "--private", help: "keep it in this clone only" },
    SESSION_OPTION,
  ],
  writes: true,
  examples: [
    'git memnyx remember "Tokens live in an HttpOnly cookie" --kind decision --why "Scripts can read localStorage"',
  ],
  async run({ env, args: [text = ""], flags }) {
    const data = await remember(env, { ...flags, text: text === "-" ? await readStandardInput() : text });
    const verb = data.duplicate ? "Already recorded:" : flags.dryRun ? "Would record" : "Recorded";
    return {
      data,
      text: `${verb} ${data.kind} ${data.id} in ${data.path ?? "this clone only"}`,
      warnings: data.warnings,
    };
  },
};
