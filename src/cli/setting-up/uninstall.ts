import { type UninstallOptions, uninstall } from "../../setup/uninstall.js";
import { type Command, lines } from "../terminal/command.js";
import { describeChanges } from "../terminal/setup-report.js";

export const command: Command<UninstallOptions> = {
  summary: "undo init, and keep the memory",
  options: { clone: { type: "switch", help: "remove it from this clone only, and change nothing in the work tree" } },
  writes: true,
  async run({ env, options, wording }) {
    const data = await uninstall(env, options);
    if (data.changes.length === 0) return { data, text: "memnyx is not set up here." };
    const followUp = lines(
      "memnyx is removed. The memory is kept.",
      data.changes.some(({ toCommit }) => toCommit) &&
        "Committing the changed files removes it for the whole team; `uninstall --clone` leaves them alone.",
    );
    return { data, text: describeChanges(data.changes, wording), followUp };
  },
};
