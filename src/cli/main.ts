import { resolve } from "node:path";
import { isatty } from "node:tty";
import { callerFrom } from "../agents/caller.js";
import { PROFILES } from "../agents/profiles.js";
import { createEnv, type Env } from "../env.js";
import { type ErrorCode, systemCode, toMemnyxError } from "../errors.js";
import { commandName, parseCommandLine } from "./program.js";
import { EXIT, lines } from "./terminal/command.js";
import { terminalProgress } from "./terminal/progress.js";
import { isInteractive, print, printJson } from "./terminal/streams.js";

const EXIT_CODES: Partial<Record<ErrorCode, number>> = { usage: EXIT.usage, "cannot-tell": EXIT.cannotTell };

async function run(argv: string[], json: boolean): Promise<number> {
  const parsed = await parseCommandLine(argv.length > 0 ? argv : ["--help"]);
  if (!parsed) return EXIT.fine;
  const { command, options } = parsed;
  const progress = isatty(2) ? terminalProgress((text) => process.stderr.write(text)) : undefined;
  const workspace = options.workspace === undefined ? undefined : resolve(options.workspace);
  const variables = workspace ? { ...process.env, MEMNYX_WORKSPACE: workspace } : undefined;
  const { dryRun } = options;
  const output = await command.run({
    env: await withCallersId(createEnv({ cwd: options.C, progress, variables })),
    options,
    wording: (made, planned) => (dryRun ? planned : made),
    canConfirm: !dryRun && isInteractive(),
  });
  if (json && output.data) printJson(output.data);
  else print(process.stdout, lines(output.text, !dryRun && output.followUp));
  for (const warning of output.warnings ?? output.data?.warnings ?? []) print(process.stderr, `memnyx: ${warning}`);
  return output.exitCode ?? EXIT.fine;
}

/** Some agents tell only their hooks which of their sessions is at work. */
async function withCallersId(env: Env): Promise<Env> {
  const caller = callerFrom(env.variables);
  const profile = PROFILES.find((one) => one.caller === caller?.agent);
  if (!profile || (caller?.sessionId && !profile.subagentShellsDiffer)) return env;
  return (await import("../agents/runs.js")).withPresentRun(env, profile, caller?.sessionId);
}

function fail(thrown: unknown, argv: string[], json: boolean): number {
  const error = toMemnyxError(thrown);
  if (json) printJson({ error: { code: error.code, message: error.message, hint: error.hint } });
  print(process.stderr, `memnyx: ${error.message}\n${error.hint}`);
  if (process.env.MEMNYX_DEBUG && thrown instanceof Error) print(process.stderr, thrown.stack ?? "");
  // To an agent, a hook's exit code 2 means "block".
  return commandName(argv) === "hook" ? EXIT.failure : (EXIT_CODES[error.code] ?? EXIT.failure);
}

// A reader that stops early, as `head` does, is no failure.
process.stdout.on("error", (error) => {
  if (systemCode(error) !== "EPIPE") throw error;
});

// hooks/run changed this setting for our own arguments. The programs that we start get the user's.
if (process.env.MEMNYX_ARG_CONV_EXCL !== undefined) {
  process.env.MSYS2_ARG_CONV_EXCL = process.env.MEMNYX_ARG_CONV_EXCL;
  if (process.env.MSYS2_ARG_CONV_EXCL === "") delete process.env.MSYS2_ARG_CONV_EXCL;
  delete process.env.MEMNYX_ARG_CONV_EXCL;
}

const argv = process.argv.slice(2);
const json = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).includes("--json");
run(argv, json)
  .catch((error: unknown) => fail(error, argv, json))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
