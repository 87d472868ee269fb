import type { Finding } from "../../model/finding.js";
import { saysSomething } from "../../model/session/session.js";
import { count } from "../../text/display.js";
import type { MemoryFile } from "../pull-request/memory-files.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ "no-session": "warning" });

/** Code that changes with no session of the pull request's own. */
export const noSession: CheckRule = {
  needsHistory: ["no-session"],
  async judgeWhole(pull, earlier) {
    const isInherited = ({ path }: MemoryFile) =>
      earlier.some((finding) => finding.rule === "inherited-session" && finding.path === path);
    // A file that cannot be read is an error already.
    const own = pull.delivered.filter((file) => !isInherited(file)).map(({ head }) => head?.session);
    if (own.some((session) => !session || saysSomething(session)) || earlier.some(asksForSession)) return [];

    const { ignorePaths, skipLabel } = pull.config.check;
    const { default: picomatch } = await import("picomatch");
    const isIgnored = picomatch(ignorePaths.flatMap(asGlobs), { dot: true });
    const code = pull.codePaths.filter((path) => !isIgnored(path));
    const isSkipped = pull.ci?.labels.some((label) => label.trim().toLowerCase() === skipLabel.toLowerCase());
    if (code.length === 0 || isSkipped || (await isByBot(pull))) return [];
    const lack = own.length > 0 ? ", and its session has no entry, goal or outcome" : " and has no memnyx session";
    const message = `This pull request changes ${count(code.length, "file")}${lack}.`;
    const hint = `Record it with \`git memnyx remember\` and \`git memnyx finalize\`, or label the pull request ${skipLabel}.`;
    return [report("no-session", { message, hint, severity: pull.required ? "error" : "warning" })];
  },
};

function asksForSession({ rule, severity }: Finding): boolean {
  return rule === "session-not-finalized" || (rule === "session-missing" && severity === "error");
}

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
