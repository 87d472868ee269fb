import { type SyncNotesOptions, syncNotes } from "../../operations/notes/sync.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<SyncNotesOptions> = {
  summary: "fetch the remote's notes, merge them with this clone's, and push",
  options: { remote: { type: "text", value: "name", help: "default: the remote of the default branch" } },
  writes: true,
  async run({ env, options, wording }) {
    const data = await syncNotes(env, options);
    const text = lines(
      data.fetched && `${wording("Merged", "Would merge")} notes from ${data.remote}.`,
      data.pushed && `${wording("Pushed", "Would push")} notes to ${data.remote}.`,
    );
    return { data, text: text || `The notes are in step with ${data.remote}.` };
  },
};
