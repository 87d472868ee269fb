import { join } from "node:path";
import { gapFinding, type Judgement } from "../check/pull-request/findings.js";
import { type CheckContext, findSides, type HeadAndBase } from "../check/pull-request/head-and-base.js";
import { isAbandoned, isDelivered } from "../check/pull-request/memory-files.js";
import { type CheckPolicy, readPolicy } from "../check/pull-request/policy.js";
import { type PullRequestChanges, readPullRequest } from "../check/pull-request/pull-request.js";
import { missingPaths } from "../check/rules/cited-paths.js";
import { conflicts } from "../check/rules/conflicts.js";
import { expectedSessions } from "../check/rules/expected-sessions.js";
import { foreignEdits } from "../check/rules/foreign-edits.js";
import { readiness } from "../check/rules/own-sessions.js";
import { committedSecrets, withoutSecrets } from "../check/rules/secrets.js";
import { wellFormed } from "../check/rules/well-formed.js";
import { judgeTree } from "../check/tree-only.js";
import { loadConfig } from "../config/load.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { ciPullRequest } from "../forge/ci.js";
import { openReader } from "../git/reader/open.js";
import type { Finding } from "../model/finding.js";
import { layoutIn } from "../model/layout.js";
import { type Digest, digestOf } from "../model/session/digest.js";
import type { Session } from "../model/session/session.js";
import { Cache } from "../store/cache.js";
import { skipChange } from "../store/dry-run.js";
import { isFolder } from "../store/files.js";
import { Journal } from "../store/journal.js";
import { localMemoryOf, readHint, stateDirOf } from "../store/state.js";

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
}

const SEVERITIES = ["error", "warning", "notice"];

/** Says whether a pull request's memory will land, complete and clean. It writes nothing and uses no network. */
export async function check(env: Env, options: CheckOptions = {}): Promise<CheckResult> {
  const checkedOut = await openSetting(env);
  const sides = await findSides(checkedOut, options);
  await requireOptIn(checkedOut, sides);
  const pull = await readPullRequest(checkedOut, sides);
  const terms = pull && (await readPolicy(checkedOut, pull, options.require === true));
  const config = terms?.config ?? checkedOut.config;
  const setting = { ...checkedOut, config };
  const { gaps, sessions, ...judged } = terms ? await judge(setting, pull, terms) : await judgeTree(setting, sides);

  const findings = await withoutSecrets(setting, [...judged.findings, ...gaps.map(gapFinding)]);
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const isUnknown = gaps.some(({ decisive }) => decisive);
  return {
    verdict: findings[0]?.severity === "error" ? "fail" : isUnknown ? "unknown" : "pass",
    findings,
    notJudged: [...new Set(gaps.flatMap(({ rules }) => rules))],
    base: sides.base.commit ?? null,
    head: sides.head.commit ?? null,
    baseName: sides.base.name,
    commits: pull?.commits.length ?? null,
    dir: config.dir,
    sessions: await Promise.all(sessions.map((session) => digestOf(session, config.secrets.allow))),
  };
}

async function openSetting(env: Env): Promise<CheckContext> {
  const reader = await openReader(env);
  const stateDir = stateDirOf(reader);
  if (isFolder(localMemoryOf(stateDir))) {
    const message = "This clone keeps its memory to itself (--local), so no pull request carries any.";
    throw new MemnyxError("usage", message, "Run `check` in a clone that shares its memory.");
  }
  const config = await loadConfig(reader.root, new Cache(stateDir, skipChange));
  const refs = await reader.refs({
    configured: config.defaultBranch,
    remembered: readHint(stateDir, "default-branch"),
  });
  const journal = new Journal(stateDir);
  return { reader, refs, config, layout: layoutIn(config.dir), journal, ci: ciPullRequest(env.variables) };
}

/** A sparse checkout may leave the folder out, and a pull request may delete it. */
async function requireOptIn({ reader, layout }: CheckContext, { head, base, testMerge }: HeadAndBase): Promise<void> {
  if (isFolder(join(reader.root, layout.dir))) return;
  for (const commit of [head.commit, base.commit, testMerge]) {
    if (commit && (await reader.diff(undefined, commit, layout.dir)).length > 0) return;
  }
  const message = `This repository has not opted in to memnyx: neither side has ${layout.dir}/.`;
  throw new MemnyxError("not-opted-in", message, "Run memnyx's `init`, and commit what it writes.");
}

async function judge(
  setting: CheckContext,
  pull: PullRequestChanges,
  terms: CheckPolicy,
): Promise<Judgement & { sessions: Session[] }> {
  const delivered = pull.files.filter((file) => isDelivered(file, pull, setting));
  const findings = [...terms.findings, ...(await committedSecrets(setting, pull, terms))];
  // Abandoning a session silences every rule but that one.
  const files = pull.files.filter((file) => !(delivered.includes(file) && isAbandoned(file)));
  let sessionCount = delivered.length;
  for (const file of files) {
    findings.push(...wellFormed(file));
    const session = delivered.includes(file) ? file.head?.session : undefined;
    if (!session) {
      findings.push(...foreignEdits(setting, file));
      continue;
    }
    const unready = await readiness(setting, pull, session);
    if (unready.some(({ rule }) => rule === "inherited-session")) sessionCount--;
    findings.push(...unready, ...(await missingPaths(setting, pull, session)));
  }

  const expected = await expectedSessions(setting, pull);
  const merge = await conflicts(setting, pull, files);
  findings.push(...expected.findings, ...merge.findings);
  if (sessionCount === 0 && expected.findings.length === 0) {
    findings.push(...(await (await import("../check/rules/no-session.js")).noSession(setting, pull, terms.required)));
  }
  const sessions = delivered.flatMap(({ head }) => head?.session ?? []);
  return { findings, gaps: [...terms.gaps, ...expected.gaps, ...merge.gaps], sessions };
}
