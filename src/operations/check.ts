import { forDisplay, judgePullRequest } from "../check/judge.js";
import { revisitedBy } from "../check/pull-request/affected-entries.js";
import { openContext } from "../check/pull-request/context.js";
import { readPullRequest } from "../check/pull-request/pull-request.js";
import { judgeTree } from "../check/tree-only.js";
import type { Env } from "../env.js";
import type { Finding } from "../model/finding.js";
import { type Digest, digestOf, type RevisitedEntry } from "../model/session/digest.js";

export interface CheckOptions {
  /** Default: the CI's base, else the default branch. */
  base?: string | undefined;
  /** Default: the CI's head, else HEAD. */
  head?: string | undefined;
  /** Code that changes with no session is an error. */
  require?: boolean | undefined;
}

export interface CheckResult {
  /** `unknown`: no error was found, but the history at hand cannot rule one out. */
  verdict: "pass" | "fail" | "unknown";
  /** Errors first. */
  findings: Finding[];
  /** The rules that could not be applied in full. */
  notJudged: string[];
  /** The commits that were compared. Null where this clone lacks one. */
  base: string | null;
  head: string | null;
  /** What the base is called, such as `origin/main`. */
  baseName: string;
  /** How many the pull request has. Null when the history does not show them. */
  commits: number | null;
  /** The folder of the memory files. */
  dir: string;
  /** The sessions that the pull request delivers. */
  sessions: Digest[];
  /** The earlier entries that those supersede or confirm. */
  revisited: RevisitedEntry[];
}

/** Says whether a pull request's memory will land, complete and clean. It writes nothing and uses no network. */
export async function check(env: Env, options: CheckOptions = {}): Promise<CheckResult> {
  return (await checkForPeople(env, options)).result;
}

/** The same, with the findings that someone who reads the output can act on. */
export async function checkForPeople(
  env: Env,
  options: CheckOptions,
): Promise<{ result: CheckResult; actionable: Finding[] }> {
  const context = await openContext(env, options);
  const pull = await readPullRequest(context, options.require === true);
  const { config, base, head } = pull ?? context;
  const judged = pull ? await judgePullRequest(pull) : await judgeTree(context);
  const findings = await forDisplay(judged.findings, config.secrets.allow);
  const skipped = judged.findings.flatMap(({ notJudged }) => notJudged ?? []);
  const result: CheckResult = {
    verdict: findings[0]?.severity === "error" ? "fail" : skipped.some(({ decisive }) => decisive) ? "unknown" : "pass",
    findings: findings.map(({ notJudged, ...finding }) => finding),
    notJudged: [...new Set(skipped.flatMap(({ rules }) => rules))],
    base: base.commit ?? null,
    head: head.commit ?? null,
    baseName: base.name,
    commits: pull?.commits.length ?? null,
    dir: config.dir,
    sessions: await Promise.all(judged.sessions.map((session) => digestOf(session, config.secrets.allow))),
    revisited: pull ? await revisitedBy(pull, judged.sessions) : [],
  };
  return { result, actionable: findings.filter(({ notJudged }) => !notJudged?.quiet) };
}
