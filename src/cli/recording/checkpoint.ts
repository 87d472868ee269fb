import { type CheckpointOptions, checkpoint } from "../../operations/checkpoint.js";
import { type Command, committedAs, SESSION_OPTION } from "../terminal/command.js";

export const command: Command<CheckpointOptions> = {
  summary: "save where the work stands, for whoever resumes it",
  options: [
    { flags: "--next <text>", help: "the next step" },
    { flags: "--context <text>", help: "something that whoever resumes must know", repeatable: true },
    { flags: "--tests <text>", help: "the state of the tests" },
    { flags: "--commit", help: "also commit the open session" },
    SESSION_OPTION,
  ],
  writes: true,
  async run({ env, flags }) {
    const data = await checkpoint(env, flags);
    const committed = committedAs(data.commit);
    return {
      data,
      text: `${flags.dryRun ? "Would save" : "Saved"} the replay anchor in ${data.path}${committed}`,
      warnings: data.warnings,
    };
  },
};
