import { KIND_NAMES } from "../../model/entry/entry.js";
import { type RecalledEntry, type RecallOptions, recall } from "../../operations/recall.js";
import { oneLine } from "../../text/text.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<RecallOptions> = {
  summary: "search memory, best match first",
  args: { "[query...]": "words, or an entry's id" },
  options: [
    { flags: "--path <path>", help: "only entries that cite this file or folder" },
    { flags: "--diff", help: "only entries that cite a file which this branch changes" },
    { flags: "--kind <kind>", help: `only entries of this kind: ${KIND_NAMES.join(", ")}` },
    { flags: "--limit <n>", help: "the most entries to show (default: 10)", number: true },
  ],
  examples: ["git memnyx recall token refresh", "git memnyx recall --diff --kind pitfall"],
  async run({ env, args, flags }) {
    const data = await recall(env, { ...flags, query: args.flat().join(" ") });
    const more = data.total - data.entries.length;
    const text = lines(
      data.entries.flatMap(describe),
      more > 0 && `${more} more. Narrow the search, or raise --limit.`,
    );
    return { data, text: text || "No entry matches.", warnings: data.warnings };
  },
};

function describe(entry: RecalledEntry): string[] {
  const facts = [
    entry.project,
    entry.source,
    entry.date && !entry.source.includes(entry.date) && entry.date,
    entry.private ? "private" : entry.delivery,
    entry.unmerged && `unmerged, from ${entry.branch ?? "a detached HEAD"}`,
    entry.stale && `possibly stale: ${entry.staleReason}`,
  ];
  const body = [entry.text, entry.why && `Why: ${entry.why}`, ...entry.evidence.map((one) => `Evidence: ${one}`)];
  return [
    oneLine(`${entry.id} ${entry.kind}${entry.done ? ", done" : ""} (${facts.filter(Boolean).join("; ")})`),
    ...body.flatMap((part) => (part ? part.split("\n").map((line) => `    ${line}`.trimEnd()) : [])),
  ];
}
