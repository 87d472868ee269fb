import type { Verdict } from "../../freshness/verdicts.js";
import { type WhyOptions, type WhySession, why } from "../../operations/why.js";
import type { WhyMessage, WhyRecord } from "../../sources/behind-path.js";
import { oneLine, quoted } from "../../text/display.js";
import { type Command, EXIT, lines } from "../terminal/command.js";

const COMMITS_LISTED = 5;
const RECORDS_LISTED = 10;
const BODY_CHARACTERS = 500;

export const command: Command<WhyOptions> = {
  summary: "show the sessions and decisions behind a commit or a file",
  options: {
    subject: {
      type: "text",
      argument: "<commit|path>",
      help: "a file or folder in the work tree, else a commit, else a file that was deleted",
    },
    limit: { type: "count", value: "n", help: "how many of a path's commits to look at (default: 200)" },
  },
  examples: ["git memnyx why HEAD~2", "git memnyx why src/auth/login.ts"],
  async run({ env, options }) {
    const data = await why(env, options);
    const blocks = [
      ...data.sessions.map(describe),
      ...data.missing.map((id) => `${id}\n  A note names it, but its file is not on this branch.`),
      ...listed("Records that cite it", data.records, RECORDS_LISTED, describeRecord),
      ...listed("What its commits say", data.messages, COMMITS_LISTED, describeMessage),
    ];
    const cannotTell = blocks.length === 0 && !data.complete;
    const nothing = cannotTell ? "Cannot tell." : `No session is behind ${options.subject}.`;
    const exitCode = cannotTell ? EXIT.cannotTell : EXIT.fine;
    return { data, text: blocks.join("\n\n") || nothing, exitCode };
  },
};

function describe({ id, goal, outcome, commits, entries, withheld }: WhySession): string {
  const ids = commits.slice(0, COMMITS_LISTED).map((commit) => commit.slice(0, 10));
  const more = commits.length > COMMITS_LISTED ? ` and ${commits.length - COMMITS_LISTED} more` : "";
  return lines(
    `${id} (${commits.length > 0 ? ids.join(", ") + more : "cites the path"})`,
    withheld && "  Its text is not shown, because it holds what looks like a secret.",
    goal && `  Goal: ${oneLine(goal)}`,
    outcome && `  Outcome: ${oneLine(outcome)}`,
    entries.flatMap((entry) => [
      `  ${entry.kind} ${entry.id}${entry.supersededBy ? ` (superseded by ${entry.supersededBy})` : ""}: ${oneLine(entry.text)}`,
      ...(entry.why ? [`    Why: ${oneLine(entry.why)}`] : []),
      ...(entry.supersededBy ? [] : doubtAbout(entry)),
    ]),
  );
}

function listed<T>(heading: string, all: readonly T[], most: number, linesOf: (one: T) => string[]): string[] {
  const more = all.length > most && `  ${all.length - most} more are in --json.`;
  return all.length > 0 ? [lines(`${heading}:`, all.slice(0, most).flatMap(linesOf), more)] : [];
}

function doubtAbout({ staleReason }: Verdict): string[] {
  return staleReason ? [`    Possibly stale: ${quoted(staleReason, BODY_CHARACTERS)}`] : [];
}

function describeRecord(record: WhyRecord & Verdict): string[] {
  const { id, kind, text, source, date, status } = record;
  const standing = status && status !== "accepted" ? ` (${status})` : "";
  return [
    `  ${kind} ${id}${standing}: ${quoted(text, BODY_CHARACTERS)}`,
    `    ${quoted(source)}${date ? `, ${date}` : ""}`,
    ...(record.staleReason === status ? [] : doubtAbout(record)),
  ];
}

function describeMessage({ commit, date, subject, body }: WhyMessage): string[] {
  return [`  ${commit.slice(0, 10)} ${date} ${quoted(subject)}`, `    ${quoted(body, BODY_CHARACTERS)}`];
}
