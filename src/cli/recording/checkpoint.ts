import { type CheckpointOptions, checkpoint } from "../../operations/checkpoint.js";
import { CHECKPOINT_OPTIONS } from "../../options/writing.js";
import { type Command, committedAs } from "../terminal/command.js";

export const command: Command<Omit<CheckpointOptions, "automatic">> = {
  summary: "save where the work stands, for whoever resumes it",
  options: CHECKPOINT_OPTIONS,
  writes: true,
  async run({ env, options, wording }) {
    const data = await checkpoint(env, options);
    return {
      data,
      text: `${wording("Saved", "Would save")} the replay anchor in ${data.path}${committedAs(data.commit)}`,
    };
  },
};
