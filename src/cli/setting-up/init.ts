import { listOfAgents } from "../../agents/profiles.js";
import { init } from "../../setup/init.js";
import { CI_SYSTEMS, type InitOptions } from "../../setup/plan/step.js";
import { describePlaces } from "../../sources/found/places.js";
import { type Command, lines } from "../terminal/command.js";
import { describeChanges } from "../terminal/setup-report.js";

export const command: Command<Omit<InitOptions, "agents"> & { agents?: string }> = {
  summary: "set memnyx up in this repository; commits nothing",
  options: {
    husky: { type: "switch", help: "set husky up and commit the hooks through it (Node projects)" },
    agents: {
      type: "text",
      value: "list",
      help: `the agents to wire in: ${listOfAgents()}, or none (default: those in use)`,
    },
    ci: {
      type: "text",
      value: "system",
      choices: CI_SYSTEMS,
      help: "write a pipeline that checks pull requests and folds",
    },
    from: { type: "text", value: "spec", help: "the git URL or tarball from which teammates and CI install memnyx" },
    local: { type: "switch", help: "keep all memory out of the work tree and the remote" },
    clone: { type: "switch", help: "set up this clone only, and change nothing in the work tree" },
    sharedHooks: { type: "switch", help: "allow edits to a hooks folder that other repositories use too" },
  },
  writes: true,
  async run({ env, options, wording }) {
    const data = await init(env, { ...options, agents: options.agents?.split(/[\s,]+/).filter(Boolean) });
    if (data.changes.length === 0) return { data, text: "memnyx is set up already." };
    if (options.dryRun) return { data, text: describeChanges(data.changes, wording) };
    const { command, leftOut } = data.commit;
    const width = Math.max(...data.summary.map(({ area }) => area.length));
    const text = lines(
      "memnyx is set up.",
      data.summary.map(({ area, text }) => `  ${area.padEnd(width)}  ${text}`),
    );
    const followUp = lines(
      command && ["", "Commit its files, so that teammates and new worktrees get them:", `  ${command}`],
      leftOut && ["", leftOut],
      "",
      'Then, on a branch: git memnyx remember "TEXT" --kind decision',
      describePlaces(data.found),
    );
    return { data, text, followUp, warnings: data.warnings.filter((warning) => warning !== leftOut) };
  },
};
