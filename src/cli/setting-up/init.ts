import { listOfAgents } from "../../agents/profiles.js";
import { init } from "../../setup/init.js";
import type { InitOptions } from "../../setup/plan/step.js";
import { shellWord } from "../../text/text.js";
import { type Command, lines } from "../terminal/command.js";
import { describeChanges } from "../terminal/setup-report.js";

export const command: Command<Omit<InitOptions, "agents"> & { agents?: string }> = {
  summary: "set memnyx up in this repository; commits nothing",
  options: [
    { flags: "--husky", help: "set husky up and commit the hooks through it (Node projects)" },
    {
      flags: "--agents <list>",
      help: `the agents to wire in: ${listOfAgents()}, or none (default: those in use)`,
    },
    {
      flags: "--ci <system>",
      help: "write a pipeline that checks pull requests and folds",
      choices: ["github", "gitlab"],
    },
    { flags: "--from <spec>", help: "the git URL or tarball from which teammates and CI install memnyx" },
    { flags: "--local", help: "keep all memory out of the work tree and the remote" },
    { flags: "--clone", help: "set up this clone only, and change nothing in the work tree" },
    { flags: "--shared-hooks", help: "allow edits to a hooks folder that other repositories use too" },
  ],
  writes: true,
  async run({ env, flags }) {
    const data = await init(env, { ...flags, agents: flags.agents?.split(/[\s,]+/).filter(Boolean) });
    const toCommit = data.changes.filter((change) => change.toCommit).map(({ target }) => shellWord(target));
    const next = lines(
      "memnyx is set up.",
      toCommit.length > 0 && `Commit its files:  git add ${toCommit.join(" ")} && git commit -m "Set up memnyx"`,
      'Then, on a branch: git memnyx remember "TEXT" --kind decision',
    );
    const text =
      data.changes.length === 0
        ? "memnyx is set up already."
        : lines(describeChanges(data.changes, flags.dryRun), !flags.dryRun && next);
    return { data, text, warnings: data.warnings };
  },
};
