import { type WhyOptions, type WhySession, why } from "../../operations/why.js";
import { oneLine } from "../../text/display.js";
import { type Command, EXIT, lines } from "../terminal/command.js";

const COMMITS_LISTED = 5;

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
    ];
    const cannotTell = blocks.length === 0 && !data.complete;
    const nothing = cannotTell ? "Cannot tell." : `No session is behind ${options.subject}.`;
    const exitCode = cannotTell ? EXIT.cannotTell : EXIT.fine;
    return { data, text: blocks.join("\n\n") || nothing, exitCode };
  },
};

function describe({ id, goal, outcome, commits, entries, withheld }: WhySession): string {
  const listed = commits.slice(0, COMMITS_LISTED).map((commit) => commit.slice(0, 10));
  const more = commits.length > COMMITS_LISTED ? ` and ${commits.length - COMMITS_LISTED} more` : "";
  return lines(
    `${id} (${commits.length > 0 ? listed.join(", ") + more : "cites the path"})`,
    withheld && "  Its text is not shown, because it holds what looks like a secret.",
    goal && `  Goal: ${oneLine(goal)}`,
    outcome && `  Outcome: ${oneLine(outcome)}`,
    entries.flatMap((entry) => [
      `  ${entry.kind} ${entry.id}${entry.supersededBy ? ` (superseded by ${entry.supersededBy})` : ""}: ${oneLine(entry.text)}`,
      ...(entry.why ? [`    Why: ${oneLine(entry.why)}`] : []),
    ]),
  );
}
