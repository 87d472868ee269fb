import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { annotation, codeQualityReport } from "../../forge/annotations.js";
import { isGitHubActions } from "../../forge/ci.js";
import { stepSummary } from "../../forge/step-summary.js";
import type { Finding } from "../../model/finding.js";
import { readmeIn } from "../../model/layout.js";
import { type CheckOptions, type CheckResult, checkForPeople } from "../../operations/check.js";
import { isInside, pathWithin } from "../../store/paths.js";
import { count, oneLine } from "../../text/display.js";
import { type Command, EXIT, lines } from "../terminal/command.js";
import { findingsReport } from "../terminal/findings.js";

const FORMATS = ["text", "github"] as const;

interface CheckFlags extends CheckOptions {
  format?: (typeof FORMATS)[number];
  summary?: string;
  codeQuality?: string;
}

const EXIT_CODES = { pass: EXIT.fine, fail: EXIT.failure, unknown: EXIT.cannotTell };

export const command: Command<CheckFlags> = {
  summary: "say whether a pull request's memory will land, complete and clean",
  options: {
    base: { type: "text", value: "ref", help: "what it merges into (default: the CI's base, else the default branch)" },
    head: { type: "text", value: "ref", help: "what is merged (default: the CI's head, else HEAD)" },
    require: { type: "switch", help: "code that changes with no session is an error" },
    format: { type: "text", value: "format", choices: FORMATS, help: "default: github on GitHub Actions, else text" },
    summary: { type: "text", value: "file", help: "append a summary in Markdown (default: GITHUB_STEP_SUMMARY)" },
    codeQuality: { type: "text", value: "file", help: "write a GitLab code quality report" },
  },
  examples: ["git memnyx check", "git memnyx check --base origin/develop --require"],
  async run({ env, options }) {
    const { result: data, actionable } = await checkForPeople(env, options);
    const verdict = describeVerdict(data);
    const summary = options.summary ?? env.variables.GITHUB_STEP_SUMMARY;
    if (summary)
      appendFileSync(outputFile(env.cwd, summary), stepSummary(verdict, actionable, data.sessions, data.revisited));
    if (options.codeQuality) {
      const report = codeQualityReport(actionable, readmeIn(data.dir));
      writeFileSync(outputFile(env.cwd, options.codeQuality), `${JSON.stringify(report, null, 2)}\n`);
    }
    const format = options.format ?? (isGitHubActions(env.variables) ? "github" : "text");
    const findings = format === "github" ? actionable.map(annotation) : forTerminal(actionable);
    return { data, text: lines(findings, verdict), exitCode: EXIT_CODES[data.verdict] };
  },
};

/** Makes room for a report. The branch may have put a symbolic link where it goes. */
function outputFile(cwd: string, name: string): string {
  const given = resolve(cwd, name);
  const file = isInside(cwd, given) ? pathWithin(cwd, relative(cwd, given)) : given;
  mkdirSync(dirname(file), { recursive: true });
  return file;
}

function forTerminal(findings: readonly Finding[]): string[] {
  // A file's name may hold a line break.
  const shown = findings.map((finding) => ({ ...finding, path: finding.path && oneLine(finding.path) }));
  return findings.length === 0 ? [] : [findingsReport({ findings: shown }, "").text];
}

function describeVerdict({ verdict, commits, sessions, baseName }: CheckResult): string {
  if (verdict === "unknown") return "Cannot tell: this clone lacks history that the check needs.";
  const scope =
    commits === null
      ? "the files at hand"
      : `${count(commits, "commit")} with ${count(sessions.length, "session")} against ${oneLine(baseName)}`;
  return `${verdict === "pass" ? "Passed" : "Failed"}: checked ${scope}.`;
}
