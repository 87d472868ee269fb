import { type RescueOptions, rescue } from "../../operations/rescue.js";
import { count } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { type Command, EXIT, lines } from "../terminal/command.js";

export const command: Command<RescueOptions> = {
  summary: "cherry-pick stranded memory to a live branch",
  options: {
    session: { type: "text", argument: "[id]", help: "the session (default: all that are stranded)" },
    onto: { type: "text", value: "branch", help: "the branch to carry it to" },
    push: { type: "switch", help: "push that branch" },
  },
  writes: true,
  async run({ env, options, wording }) {
    const data = await rescue(env, options);
    const { rescued, unchanged, failed, pushed } = data;
    const unpushed = new Set(rescued.flatMap(({ onto, commit }) => (commit && !pushed.includes(onto) ? onto : [])));
    const text = lines(
      rescued.length + unchanged.length + failed.length === 0 && "Nothing is stranded.",
      rescued.map(({ id, entries, onto, commit }) => {
        const what = `${id} (${count(entries, "entry", "entries")})`;
        if (commit) return `Rescued ${what} onto ${onto} as ${commit.slice(0, 10)}`;
        return wording(`Wrote ${what} to the work tree, for ${onto}`, `Would rescue ${what} onto ${onto}`);
      }),
      unchanged.map(({ id, reason }) => `${id} needs no rescue: ${reason}.`),
      pushed.map((branch) => `${wording("Pushed", "Would push")} ${branch}`),
    );
    const followUp = unpushed.size > 0 && `Next: push and merge ${[...unpushed].map(shellWord).join(", ")}.`;
    const warnings = [
      ...data.warnings,
      ...failed.map(({ id, message, hint }) => `${id} was not rescued. ${message} ${hint}`),
    ];
    return { data, text, followUp, warnings, exitCode: failed.length > 0 ? EXIT.failure : EXIT.fine };
  },
};
