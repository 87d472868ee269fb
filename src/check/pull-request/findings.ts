import type { Finding, Severity } from "../../model/finding.js";
import { oneLine } from "../../text/text.js";

/** Each rule, with its usual severity. */
const RULES = {
  "session-not-finalized": "error",
  "session-missing": "error",
  secret: "error",
  "conflict-markers": "error",
  "malformed-marker": "error",
  "unreadable-file": "error",
  "merge-conflict": "error",
  "no-session": "warning",
  "inherited-session": "warning",
  placeholder: "warning",
  "missing-path": "warning",
  "foreign-edit": "warning",
  "config-changed": "warning",
  "not-judged": "notice",
} as const satisfies Record<string, Severity>;

export type Rule = keyof typeof RULES;

interface Details {
  message: string;
  hint: string;
  path?: string | undefined;
  line?: number | undefined;
  severity?: Severity | undefined;
}

/** On one line each, so that a name which a branch supplied cannot pose as a line of its own in a log. */
export function report(rule: Rule, { message, hint, path, line, severity }: Details): Finding {
  const place = { path: path ?? null, line: line ?? null };
  return { rule, severity: severity ?? RULES[rule], ...place, message: oneLine(message), hint: oneLine(hint) };
}

/** Rules that could not be applied. That is never a pass. */
export interface Gap {
  rules: Rule[];
  reason: string;
  hint: string;
  /** The check as a whole cannot tell, and the fix is in the hands of whoever runs it. */
  decisive: boolean;
}

export interface Judgement {
  findings: Finding[];
  gaps: Gap[];
}

export function gapFinding({ rules, reason, hint }: Gap): Finding {
  return report("not-judged", { message: `Not judged: ${rules.join(", ")}. ${reason}`, hint });
}
