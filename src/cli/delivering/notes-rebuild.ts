import { rebuildNotes } from "../../operations/notes/rebuild.js";
import { count } from "../../text/display.js";
import type { Command } from "../terminal/command.js";

export const command: Command = {
  summary: "derive this branch's notes from its session files, as after a squash",
  options: {},
  writes: true,
  async run({ env, options, wording }) {
    const data = await rebuildNotes(env, options);
    const linked = `${count(data.commits, "commit")} to ${count(data.sessions.length, "session")}`;
    return { data, text: data.commits === 0 ? "No note is missing." : `${wording("Linked", "Would link")} ${linked}.` };
  },
};
