import { resolve } from "node:path";
import { isatty } from "node:tty";
import { CommanderError } from "commander";
import { createEnv } from "../env.js";
import { type ErrorCode, MemnyxError, systemCode, toMemnyxError } from "../errors.js";
import { commandName, selectCommand } from "./program.js";
import { EXIT } from "./terminal/command.js";
import { terminalProgress } from "./terminal/progress.js";
import { print, printJson } from "./terminal/streams.js";

const EXIT_CODES: Partial<Record<ErrorCode, number>> = { usage: EXIT.usage, "cannot-tell": EXIT.cannotTell };

async function run(argv: string[], json: boolean): Promise<number> {
  const selection = await selectCommand(argv.length > 0 ? argv : ["--help"]);
  if (!selection) return EXIT.usage;
  const { command, args, flags } = selection;
  const cwd = typeof flags.C === "string" ? flags.C : undefined;
  const named = typeof flags.workspace === "string" ? resolve(flags.workspace) : undefined;
  const progress = isatty(2) ? terminalProgress((text) => process.stderr.write(text)) : undefined;
  const env = createEnv({ cwd, progress, variables: named ? { ...process.env, MEMNYX_WORKSPACE: named } : undefined });
  const report = await command.run({ env, args, flags });
  if (json && report.data) printJson(report.data);
  else print(process.stdout, report.text);
  for (const warning of report.warnings ?? []) print(process.stderr, `memnyx: ${warning}`);
  return report.exitCode ?? EXIT.fine;
}

function fail(thrown: unknown, argv: string[], json: boolean): number {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return EXIT.fine;
  const error = thrown instanceof CommanderError ? usageError(thrown, argv) : toMemnyxError(thrown);
  if (json) printJson({ error: { code: error.code, message: error.message, hint: error.hint } });
  print(process.stderr, `memnyx: ${error.message}\n${error.hint}`);
  if (process.env.MEMNYX_DEBUG && thrown instanceof Error) print(process.stderr, thrown.stack ?? "");
  // To an agent, a hook's exit code 2 means "block".
  return commandName(argv) === "hook" ? EXIT.failure : (EXIT_CODES[error.code] ?? EXIT.failure);
}

function usageError({ code, message }: CommanderError, argv: string[]): MemnyxError {
  const name = code === "commander.unknownCommand" || commandName(argv) === "help" ? undefined : commandName(argv);
  // An unknown "option" with spaces in it is the user's text, which may hold a secret.
  if (code === "commander.unknownOption" && /'-[^']*\s/.test(message.split("\n(Did")[0] ?? "")) {
    return new MemnyxError("usage", "Text that starts with a dash is read as an option.", "Put `--` before it.");
  }
  const cause = code === "commander.help" ? "The command is missing or not known." : message.replace(/^error: /, "");
  return new MemnyxError("usage", cause, `See \`git memnyx help${name ? ` ${name}` : ""}\`.`);
}

// A reader that stops early, as `head` does, is no failure.
process.stdout.on("error", (error) => {
  if (systemCode(error) !== "EPIPE") throw error;
});

const argv = process.argv.slice(2);
const json = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).includes("--json");
run(argv, json)
  .catch((error: unknown) => fail(error, argv, json))
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
