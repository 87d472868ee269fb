import { type SourcesOptions, sources } from "../../operations/sources.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<SourcesOptions> = {
  summary: "list where entries are read from, or approve the hosted knowledge base",
  options: {
    approve: {
      type: "text",
      value: "url",
      help: "let this clone send intents and the token to the config's hosted URL",
    },
    revoke: { type: "switch", help: "withdraw that approval" },
  },
  writes: true,
  async run({ env, options, wording }) {
    const data = await sources(env, options);
    const { hosted } = data;
    const standing = `${wording("", "would be ")}${hosted?.approved ? "approved" : "not approved"}`;
    const text = lines(
      data.sources.map(({ name, entries }) => `${String(entries).padStart(7)}  ${name}`),
      data.sources.length === 0 && "No local source has an entry.",
      hosted && ` hosted  ${hosted.url}, with the token in $${hosted.tokenVariable}: ${standing} in this clone`,
    );
    return { data, text };
  },
};
