import picomatch from "picomatch";
import type { Finding } from "../../model/finding.js";
import { count } from "../../text/text.js";
import { report } from "../pull-request/findings.js";
import type { CheckContext } from "../pull-request/head-and-base.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";

/** For a pull request that delivers no session. */
export async function noSession(
  setting: CheckContext,
  pull: PullRequestChanges,
  required: boolean,
): Promise<Finding[]> {
  const { ignorePaths, skipLabel } = setting.config.check;
  const isIgnored = picomatch(ignorePaths.flatMap(asGlobs), { dot: true });
  const code = pull.codePaths.filter((path) => !isIgnored(path));
  const isSkipped = setting.ci?.labels.some((label) => label.trim().toLowerCase() === skipLabel.toLowerCase());
  if (code.length === 0 || isSkipped || (await isByBot(setting, pull))) return [];
  return [
    report("no-session", {
      severity: required ? "error" : "warning",
      message: `${count(code.length, "file changes", "files change")}, and no session says why.`,
      hint: `Record it with \`git memnyx remember\` and \`git memnyx finalize\`, or label the pull request ${skipLabel}.`,
    }),
  ];
}

/** As in .gitignore: a name with no slash matches at any depth, and a folder stands for all that is in it. */
function asGlobs(pattern: string): string[] {
  const bare = pattern.replace(/\/$/, "");
  const glob = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
  // A leading `!` would make picomatch match everything else.
  return glob === "" || glob.startsWith("!") ? [] : [glob, `${glob}/**`];
}

/** The forge's word on the author counts above the commits', in which anyone can give any name. */
async function isByBot({ ci, config, reader }: CheckContext, { commits }: PullRequestChanges): Promise<boolean> {
  const listed = config.check.bots.map((name) => name.toLowerCase());
  const isBot = (name: string) => name.endsWith("[bot]") || listed.includes(name.toLowerCase());
  if (ci?.author) return ci.author.isBot || isBot(ci.author.name);
  const headers = await reader.headers(commits.filter(({ parents }) => parents.length < 2).map(({ id }) => id));
  return headers.length > 0 && headers.every(({ author }) => isBot(author));
}
