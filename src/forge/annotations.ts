import type { Finding } from "../model/finding.js";
import { shortHash } from "../text/hash.js";

/** A finding as a GitHub Actions workflow command: one line, whatever its text holds. */
export function annotation({ rule, severity, path, line, message, hint }: Finding): string {
  const properties = Object.entries({ file: path, line, title: `memnyx ${rule}` })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}=${escapeData(String(value)).replaceAll(":", "%3A").replaceAll(",", "%2C")}`);
  // The log shows only the message.
  const text = `${path === null ? "" : `${path}: `}${message}\n${hint}`;
  return `::${severity} ${properties.join(",")}::${escapeData(text.trim())}`;
}

function escapeData(text: string): string {
  return text.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A");
}

const CODE_QUALITY_SEVERITY = { error: "major", warning: "minor", notice: "info" } as const;

/** GitLab's code quality report. It wants a place for every finding, and `fallbackPath` stands in for none. */
export function codeQualityReport(findings: readonly Finding[], fallbackPath: string): object[] {
  return findings.map(({ rule, severity, path, line, message, hint }) => ({
    description: `${message} ${hint}`.trim(),
    check_name: `memnyx/${rule}`,
    // GitLab shows findings with the same fingerprint as one.
    fingerprint: shortHash([rule, path, line, message].join("\n"), 32),
    severity: CODE_QUALITY_SEVERITY[severity],
    location: { path: path ?? fallbackPath, lines: { begin: line ?? 1 } },
  }));
}
