import type { Finding, Severity } from "../../model/finding.js";
import type { Session } from "../../model/session/session.js";
import { oneLine } from "../../text/display.js";
import type { CheckContext } from "../pull-request/context.js";
import type { MemoryFile } from "../pull-request/memory-files.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";

/** What a `not-judged` notice stands for. */
export interface NotJudged {
  rules: string[];
  /** It makes the check's verdict `unknown`. */
  decisive: boolean;
  /** Whoever reads the output can do nothing about it, so only the JSON has it. */
  quiet: boolean;
}

export type RuleFinding = Finding & { notJudged?: NotJudged };

type Findings = RuleFinding[] | Promise<RuleFinding[]>;

/** A rule has one or more of these judges. The full check calls the first four, in this order. */
export interface CheckRule {
  /** The names to list as not judged when the clone lacks the pull request's history. */
  needsHistory: string[];
  judgeCommits?(pull: PullRequestChanges): Findings;
  /** For each memory file that the pull request changes. */
  judgeFile?(pull: PullRequestChanges, file: MemoryFile): Findings;
  /** For each of all the sessions that it delivers. */
  judgeSession?(pull: PullRequestChanges, session: Session, all: readonly Session[]): Findings;
  judgeWhole?(pull: PullRequestChanges, earlier: readonly Finding[]): Findings;
  /** When the clone has only one tree: for each session there that names the pull request. */
  judgeInTree?(context: CheckContext, session: Session, all: readonly Session[]): Findings;
}

interface FindingDetails {
  message: string;
  hint: string;
  path?: string | undefined;
  line?: number | undefined;
  severity?: Severity | undefined;
}

/** Declares a rule's names, each with its usual severity, and returns the function that makes its findings. */
export function reporter<Name extends string>(severities: Record<Name, Severity>) {
  return (rule: Name, { message, hint, path, line, severity }: FindingDetails): Finding => {
    const place = { path: path ?? null, line: line ?? null };
    // A line break in a name from the branch could otherwise forge a line of the log.
    return { rule, severity: severity ?? severities[rule], ...place, message: oneLine(message), hint: oneLine(hint) };
  };
}

/** Says that rules could not be applied. With `decisive`, the check cannot pass until the hint is followed. */
export function notJudged(
  rules: string[],
  reason: string,
  hint: string,
  { decisive = false, quiet = false } = {},
): RuleFinding {
  const message = `${reason} Not judged: ${rules.join(", ")}.`;
  const finding = reporter({ "not-judged": "notice" })("not-judged", { message, hint });
  return { ...finding, notJudged: { rules, decisive, quiet } };
}
