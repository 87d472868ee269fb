import { count } from "../../text/display.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "no-session": "warning" });

/** Code that changes with no session of the pull request's own. */
export const noSession: CheckRule = {
  needsHistory: ["no-session"],
  async judgeWhole(pull, earlier) {
    const found = (name: string) => earlier.filter(({ rule }) => rule === name).length;
    const hasOwn = pull.delivered.length > found("inherited-session");
    if (hasOwn || found("session-missing") > 0 || found("session-not-finalized") > 0) return [];

    const { ignorePaths, skipLabel } = pull.config.check;
    const { default: picomatch } = await import("picomatch");
    const isIgnored = picomatch(ignorePaths.flatMap(asGlobs), { dot: true });
    const code = pull.codePaths.filter((path) => !isIgnored(path));
    const isSkipped = pull.ci?.labels.some((label) => label.trim().toLowerCase() === skipLabel.toLowerCase());
    if (code.length === 0 || isSkipped || (await isByBot(pull))) return [];
    const message = `${count(code.length, "file changes", "files change")}, and no session says why.`;
    const hint = `Record it with \`git memnyx remember\` and \`git memnyx finalize\`, or label the pull request ${skipLabel}.`;
    return [report("no-session", { message, hint, severity: pull.required ? "error" : "warning" })];
  },
};

/** As in .gitignore: a name with no slash matches at any depth, and a folder stands for all that is in it. */
function asGlobs(pattern: string): string[] {
  const bare = pattern.replace(/\/$/, "");
  const glob = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
  // A leading `!` would make picomatch match everything else.
  return glob === "" || glob.startsWith("!") ? [] : [glob, `${glob}/**`];
}

/** Trusts the author that the forge names over the commits' authors, since a commit can give any name. */
async function isByBot({ ci, config, reader, commits }: PullRequestChanges): Promise<boolean> {
  const listed = config.check.bots.map((name) => name.toLowerCase());
  const isBot = (name: string) => name.endsWith("[bot]") || listed.includes(name.toLowerCase());
  if (ci?.author) return ci.author.isBot || isBot(ci.author.name);
  const headers = await reader.headers(commits.filter(({ parents }) => parents.length < 2).map(({ id }) => id));
  return headers.length > 0 && headers.every(({ author }) => isBot(author));
}
