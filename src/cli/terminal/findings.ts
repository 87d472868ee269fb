import type { Finding } from "../../model/finding.js";
import { count } from "../../text/display.js";
import { type CommandOutput, EXIT, lines } from "./command.js";

/** Findings for a terminal. Only an error fails the command. `allClear` is printed when there are none. */
export function findingsReport<Data extends { findings: Finding[] }>(data: Data, allClear: string): CommandOutput {
  const { findings } = data;
  const total = (severity: Finding["severity"]) => findings.filter((finding) => finding.severity === severity).length;
  const summary = `${count(total("error"), "error")}, ${count(total("warning"), "warning")}.`;
  return {
    data,
    text: findings.length === 0 ? allClear : lines(findings.flatMap(describe), summary),
    exitCode: total("error") > 0 ? EXIT.failure : EXIT.fine,
  };
}

function describe({ severity, path, line, message, rule, hint }: Finding): string[] {
  const place = path === null ? "" : `${path}${line === null ? "" : `:${line}`}: `;
  return [`${severity}: ${place}${message} [${rule}]`, ...(hint ? [`  ${hint}`] : [])];
}
