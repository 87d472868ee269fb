import { type SyncNotesOptions, syncNotes } from "../../operations/sync-notes.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<SyncNotesOptions> = {
  summary: "fetch the remote's notes, merge them with this clone's, and push",
  options: [{ flags: "--remote <name>", help: "default: the remote of the default branch" }],
  writes: true,
  async run({ env, flags }) {
    const data = await syncNotes(env, flags);
    const text = lines(
      data.fetched && `${flags.dryRun ? "Would merge" : "Merged"} notes from ${data.remote}.`,
      data.pushed && `${flags.dryRun ? "Would push" : "Pushed"} notes to ${data.remote}.`,
    );
    return { data, text: text || `The notes are in step with ${data.remote}.` };
  },
};
