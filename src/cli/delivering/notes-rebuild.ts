import { rebuildNotes } from "../../operations/rebuild-notes.js";
import { count } from "../../text/text.js";
import type { Command } from "../terminal/command.js";

export const command: Command = {
  summary: "derive this branch's notes from its session files, as after a squash",
  writes: true,
  async run({ env, flags }) {
    const data = await rebuildNotes(env, flags);
    const linked = `${count(data.commits, "commit")} to ${count(data.sessions.length, "session")}`;
    const text = data.commits === 0 ? "No note is missing." : `${flags.dryRun ? "Would link" : "Linked"} ${linked}.`;
    return { data, text, warnings: data.warnings };
  },
};
