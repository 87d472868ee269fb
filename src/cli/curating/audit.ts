import type { Finding } from "../../model/finding.js";
import { type AuditCleanup, type AuditOptions, audit } from "../../operations/audit.js";
import { type Command, EXIT, lines } from "../terminal/command.js";
import { findingsReport } from "../terminal/findings.js";
import { keepHeapSmall } from "../terminal/heap.js";
import { confirm } from "../terminal/streams.js";

const OUTCOMES: Record<AuditCleanup["outcome"], string> = {
  done: "Done",
  proposed: "Proposed",
  declined: "Declined",
  refused: "Not done, since it has changed",
};

export const command: Command<Pick<AuditOptions, "fix" | "yes"> & { strict?: boolean }> = {
  summary: "find stale paths, old statuses, oversize files, secrets and leftovers in all memory",
  options: {
    fix: { type: "switch", help: "offer each clean-up" },
    yes: { type: "switch", short: "y", help: "with --fix, accept them all" },
    strict: { type: "switch", help: "exit 1 for a warning too" },
  },
  writes: true,
  async run({ env, options, canConfirm }) {
    keepHeapSmall();
    const approve = (action: string, { message }: Finding) => confirm(`${message}\n${action}?`);
    const data = await audit(env, { ...options, approve: canConfirm ? approve : undefined });
    const report = findingsReport(data, "Nothing is stale or left over.");
    const text = lines(report.text, ...data.cleanups.map(({ outcome, action }) => `${OUTCOMES[outcome]}: ${action}`));
    const followUp =
      data.cleanups.some(({ outcome }) => outcome === "proposed") &&
      "Nothing was deleted. Run this at a terminal to choose, or add --yes to accept all.";
    return { data, text, followUp, exitCode: report.exitCode || exitCodeOf(data.findings, options.strict ?? false) };
  },
};

function exitCodeOf(findings: readonly Finding[], strict: boolean): number {
  const unknown = findings.filter(({ rule }) => rule === "cannot-tell");
  if (strict && findings.some((one) => one.severity === "warning" && !unknown.includes(one))) return EXIT.failure;
  return unknown.length > 0 ? EXIT.cannotTell : EXIT.fine;
}
