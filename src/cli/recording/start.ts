import { type StartOptions, start } from "../../operations/start.js";
import { type Command, SESSION_OPTION } from "../terminal/command.js";
import { isInteractive } from "../terminal/streams.js";

export const command: Command<StartOptions> = {
  summary: "open or resume a session, write its file and print the brief",
  args: { "[goal]": "what the session is for" },
  options: [
    { flags: "--for <branch>", help: "the branch that the pull request comes from, when it is not this one" },
    { flags: "--workstream <name>", help: "the workstream to work on, old or new" },
    { flags: "--item <text>", help: "one of its open items, matched loosely, or a new one" },
    { flags: "--agent <name>", help: "the agent's name, as the roster has it" },
    { flags: "--resume <id>", help: "take over an open or abandoned session" },
    { flags: "--fresh", help: "open a new session beside those that are open here" },
    { flags: "--budget <chars>", help: "the most characters that the brief may have (default: 8000)", number: true },
    { flags: "--preflight", help: "run the project's tests and analyser, and report them" },
    SESSION_OPTION,
  ],
  writes: true,
  async run({ env, args: [goal], flags }) {
    const hasChosen = [flags.workstream, flags.item, flags.resume, flags.session].some((one) => one !== undefined);
    const asks = isInteractive() && !hasChosen && !flags.json;
    const picked = asks ? await (await import("../terminal/pick-work.js")).pickWork(env, flags) : {};
    const data = await start(env, { ...flags, ...picked, goal });
    const verb = flags.dryRun ? `Would ${data.resumed ? "resume" : "open"}` : data.resumed ? "Resumed" : "Opened";
    return { data, text: `${verb} session ${data.session}: ${data.path}\n\n${data.brief}`, warnings: data.warnings };
  },
};
