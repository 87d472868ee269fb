import { type HistoryEntry, type RecalledEntry, type RecallOptions, recall } from "../../operations/recall.js";
import { RECALL_OPTIONS } from "../../options/reading.js";
import { isRetired } from "../../search/catalog/source-contents.js";
import { oneLine, quoted } from "../../text/display.js";
import { type Command, lines } from "../terminal/command.js";

export const command: Command<RecallOptions> = {
  summary: "search memory, best match first",
  options: RECALL_OPTIONS,
  examples: ["git memnyx recall token refresh", "git memnyx recall --diff --kind pitfall"],
  async run({ env, options }) {
    const data = await recall(env, options);
    const more = data.total - data.entries.length;
    const text = lines(
      data.entries.flatMap(describe),
      data.history.length > 0 && ["History, oldest first:", ...data.history.flatMap(describeStep)],
      data.entries.some(mayBeConfirmed) && CONFIRM_HINT,
      more > 0 && `${more} more. Narrow the search, or raise --limit.`,
    );
    return { data, text: text || "No entry matches." };
  },
};

const CONFIRM_HINT =
  "If a stale entry still holds, run `git memnyx confirm ID`. If not, `remember --supersedes ID` replaces it.";

function mayBeConfirmed(entry: RecalledEntry): boolean {
  return entry.stale && !isRetired(entry) && entry.supersededBy.length === 0;
}

function describe(entry: RecalledEntry): string[] {
  const facts = [
    entry.project,
    entry.source,
    entry.date && !entry.source.includes(entry.date) && entry.date,
    entry.private ? "private" : entry.delivery,
    unmergedNote(entry),
    entry.supersededBy.length > 0
      ? `no longer holds: superseded by ${entry.supersededBy.join(", ")}`
      : entry.stale && !isRetired(entry) && `possibly stale: ${entry.staleReason}`,
    entry.disputeReason && `disputed: ${entry.disputeReason}`,
  ];
  const label = [entry.kind, entry.done && "done", entry.status !== "accepted" && entry.status].filter(Boolean);
  const body = [
    entry.text,
    entry.why && `Why: ${entry.why}`,
    ...entry.evidence.map((one) => `Evidence: ${one}`),
    ...entry.citations.map(({ ref, state, now }) => state === "moved" && oneLine(`Moved: ${ref} is now ${now}`)),
  ];
  return [
    oneLine(`${entry.id} ${label.join(", ")} (${facts.filter(Boolean).join("; ")})`),
    ...body.flatMap((part) => (part ? part.split("\n").map((line) => `    ${line}`.trimEnd()) : [])),
  ];
}

function describeStep(step: HistoryEntry): string[] {
  const facts = [
    step.source,
    unmergedNote(step),
    step.supersedes.length > 0 && `replaces ${step.supersedes.join(", ")}`,
    step.supersededBy.length > 0 && `superseded by ${step.supersededBy.join(", ")}`,
  ];
  const head = oneLine(`${step.date ?? "undated"} ${step.id} ${step.kind} (${facts.filter(Boolean).join("; ")})`);
  return [`  ${head}`, `      ${quoted(step.text)}`];
}

function unmergedNote({ unmerged, branch }: HistoryEntry): string | false {
  return unmerged && `unmerged, from ${branch ?? "a detached HEAD"}`;
}
