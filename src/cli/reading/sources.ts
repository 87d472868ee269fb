import { type SourcesOptions, type SourcesResult, sources } from "../../operations/sources.js";
import { placeOfSource } from "../../sources/names.js";
import { quoted } from "../../text/display.js";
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
      byFolder(data).map(([name, entries]) => `${String(entries).padStart(7)}  ${quoted(name)}`),
      data.sources.length === 0 &&
        "No local source has an entry. To add one, list its file or folder under `sources.paths` in .memnyxrc.",
      hosted && ` hosted  ${hosted.url}, with the token in $${hosted.tokenVariable}: ${standing} in this clone`,
    );
    return { data, text };
  },
};

/** A folder of records takes one line. `--json` has each file. */
function byFolder({ sources: all, found }: SourcesResult): [name: string, entries: number][] {
  const folders = new Set(found.map(({ place }) => place));
  const counts = new Map<string, number>();
  for (const { name, entries } of all) {
    const shown = placeOfSource(name, folders);
    counts.set(shown, (counts.get(shown) ?? 0) + entries);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}
