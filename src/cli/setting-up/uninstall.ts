import { type UninstallOptions, uninstall } from "../../setup/uninstall.js";
import { type Command, lines } from "../terminal/command.js";
import { describeChanges } from "../terminal/setup-report.js";

export const command: Command<UninstallOptions> = {
  summary: "undo init, and keep the memory",
  options: [{ flags: "--clone", help: "leave this clone only, and change nothing in the work tree" }],
  writes: true,
  async run({ env, flags }) {
    const data = await uninstall(env, flags);
    const done = lines(
      describeChanges(data.changes, flags.dryRun),
      !flags.dryRun && "memnyx is removed. The memory is kept.",
      data.changes.some(({ toCommit }) => toCommit) &&
        "Committing the changed files removes it for the whole team; `uninstall --clone` leaves them alone.",
    );
    return { data, text: data.changes.length === 0 ? "memnyx is not set up here." : done, warnings: data.warnings };
  },
};
