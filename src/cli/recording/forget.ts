import { type ForgetOptions, forget } from "../../operations/forget.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<ForgetOptions> = {
  summary: "purge an entry from every copy in this clone, and list the commits that still hold it",
  options: { id: { type: "text", argument: "<id>", help: "the entry's whole id" } },
  writes: true,
  async run({ env, options, wording }) {
    const data = await forget(env, options);
    const copies = [...data.files, ...data.journal.map((session) => `the journal's copy of ${session}`)];
    const indented = (items: string[]) => items.map((item) => `  ${item}`);
    const text = lines(
      `${wording("Forgot", "Would forget")} ${options.id}${copies.length > 0 ? ", purging it from:" : "."}`,
      indented(copies),
      data.commits.length === 0
        ? "No commit holds it."
        : [
            "These commits still hold it:",
            ...indented(data.commits.map(({ commit, path }) => `${commit.slice(0, 10)} ${path}`)),
            "If it is a secret, revoke it: only rewriting history takes it out of them.",
          ],
      data.branches.length > 0 &&
        `It is still at the tip of ${data.branches.join(", ")}. Commit its removal there, so that other clones drop it too.`,
    );
    return { data, text };
  },
};
