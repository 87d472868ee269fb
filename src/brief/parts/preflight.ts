import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { withoutRepositoryVariables } from "../../git/run.js";
import type { Scope } from "../../project/scope.js";
import { FileReader } from "../../sources/reading/file-reader.js";
import { statIfPresent } from "../../store/files.js";
import { type ProgramRun, runProgram } from "../../store/programs.js";
import { quoted } from "../../text/display.js";
import { type HealthCheck, healthChecks } from "./stacks.js";

export interface PreflightCheck extends Omit<HealthCheck, "command"> {
  command: string;
  /** `not-run`: in a dry run, or when the checks before it used up the time. */
  result: ProgramRun["ended"] | "not-run";
  /** The line of its output that sums it up. */
  summary: string;
}

const COUNTS =
  /(?<!\d)\d+ (tests? )?(passed|passing|failed|failing|errors?|problems?|issues?|warnings?)\b|^# fail [1-9]/i;

/** Runs the project's tests and analyser, which are the branch's own code: only someone's explicit request may lead here. */
export async function runPreflight({ here: { root }, config, env, apply }: Scope): Promise<PreflightCheck[]> {
  const read = (name: string) => new FileReader().text(root, name);
  const has = (name: string) => statIfPresent(join(root, name))?.isFile() === true;
  const deadline = Date.now() + config.brief.preflightSeconds * 1000;
  // CI keeps a test runner from watching for changes.
  const variables = { ...withoutRepositoryVariables(env.variables), CI: "1", NO_COLOR: "1" };
  const checks: PreflightCheck[] = [];
  for (const { command, ...check } of healthChecks(read, has)) {
    const timeoutMs = deadline - Date.now();
    const run = timeoutMs > 0 ? await apply(() => runProgram(command, { cwd: root, variables, timeoutMs })) : undefined;
    const summary = summaryOf(run?.output ?? "");
    checks.push({ ...check, command: command.join(" "), result: run?.ended ?? "not-run", summary });
  }
  return checks;
}

function summaryOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .filter((line) => /\w/.test(line) && !line.startsWith("> "));
  return quoted(lines.findLast((line) => COUNTS.test(line)) ?? lines.at(-1) ?? "", 160);
}
