import { type StartOptions, start } from "../../operations/start.js";
import { BRIEF_OPTIONS } from "../../options/reading.js";
import { SESSION_OPTION } from "../../options/schema.js";
import type { Command } from "../terminal/command.js";
import { isInteractive } from "../terminal/streams.js";

export const command: Command<StartOptions> = {
  summary: "open or resume a session, write its file and print the brief",
  options: {
    goal: { type: "text", argument: "[goal]", help: "what the session is for" },
    for: {
      type: "text",
      value: "branch",
      help: "the branch that the pull request comes from, when it is not this one",
    },
    workstream: { type: "text", value: "name", help: "the workstream to work on, old or new" },
    item: { type: "text", help: "one of its open items, matched loosely, or a new one" },
    agent: BRIEF_OPTIONS.agent,
    resume: { type: "text", value: "id", help: "take over an open or abandoned session" },
    fresh: { type: "switch", help: "open a new session beside those that are open here" },
    budget: BRIEF_OPTIONS.budget,
    preflight: { type: "switch", help: "run the project's tests and analyser, and report them" },
    session: SESSION_OPTION,
  },
  writes: true,
  async run({ env, options, wording }) {
    const hasChosen = (options.workstream ?? options.item ?? options.resume ?? options.session) !== undefined;
    const asks = isInteractive() && !hasChosen && !options.json;
    const picked = asks ? await (await import("../terminal/pick-work.js")).pickWork(env, options) : {};
    const data = await start(env, { ...options, ...picked });
    const verb = data.resumed ? wording("Resumed", "Would resume") : wording("Opened", "Would open");
    return { data, text: `${verb} session ${data.session}: ${data.path}\n\n${data.brief}` };
  },
};
