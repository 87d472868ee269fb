import { anyHoldsSecret } from "../model/secrets.js";
import type { Session } from "../model/session/session.js";
import type { PullRequestChanges } from "./pull-request/pull-request.js";
import type { RuleFinding } from "./rules/rule.js";
import { CHECK_RULES } from "./rules/table.js";

/** Applies every rule to a pull request whose history the clone has. */
export async function judgePullRequest(
  pull: PullRequestChanges,
): Promise<{ findings: RuleFinding[]; sessions: Session[] }> {
  const findings: RuleFinding[] = [];
  const sessions = pull.delivered.flatMap(({ head }) => head?.session ?? []);
  for (const rule of CHECK_RULES) findings.push(...((await rule.judgeCommits?.(pull)) ?? []));
  for (const file of pull.liveFiles) {
    for (const rule of CHECK_RULES) findings.push(...((await rule.judgeFile?.(pull, file)) ?? []));
    const session = pull.delivered.includes(file) && file.head?.session;
    if (!session) continue;
    for (const rule of CHECK_RULES) findings.push(...((await rule.judgeSession?.(pull, session, sessions)) ?? []));
  }
  for (const rule of CHECK_RULES) findings.push(...((await rule.judgeWhole?.(pull, findings)) ?? []));
  return { findings, sessions };
}

const SEVERITIES = ["error", "warning", "notice"];

/** The findings as they are shown: errors first, and none whose message quotes a secret from a file. */
export async function forDisplay(
  found: readonly RuleFinding[],
  allowedSecrets: readonly string[],
): Promise<RuleFinding[]> {
  const findings = found.map((finding) => ({ ...finding }));
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const messages = findings.map(({ message }) => message);
  for (const finding of (await anyHoldsSecret(messages, allowedSecrets)) ? findings : []) {
    if (!(await anyHoldsSecret([finding.message], allowedSecrets))) continue;
    finding.message = "The details are not shown, because they hold what looks like a secret.";
  }
  return findings;
}
