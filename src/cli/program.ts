import { CommanderError, InvalidArgumentError, Option, Command as Parser } from "commander";
import { VERSION } from "../build-info.js";
import { MemnyxError } from "../errors.js";
import type { OptionSpec } from "../options/schema.js";
import { COMMAND_GROUPS } from "./commands.js";
import type { Command } from "./terminal/command.js";

// The only file that knows commander.

interface ParsedCommand {
  command: Command;
  options: { C?: string; workspace?: string; dryRun?: boolean };
}

/** Undefined when it has printed help or the version, and there is nothing to run. */
export async function parseCommandLine(argv: string[]): Promise<ParsedCommand | undefined> {
  const program = new Parser("memnyx")
    .description("Git-native memory for coding agents.")
    .version(VERSION)
    .option("-C <dir>", "run as if started in this folder")
    .option("--workspace <dir>", "the workspace that this folder is in (default: MEMNYX_WORKSPACE, else it is found)")
    .option("--json", "print only JSON on standard output")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  const all = Object.entries(COMMAND_GROUPS).flatMap(([group, table]) =>
    Object.entries(table).map(([name, load]) => ({ group, words: name.split(" "), load })),
  );
  // Loading a command loads its dependencies, so all are loaded only for help or to suggest a name.
  const named = all.filter(({ words }) => words[0] === commandName(argv));
  let parsed: ParsedCommand | undefined;
  for (const { group, words, load } of named.length > 0 ? named : all) {
    const { command } = await load();
    const [name = "", subcommand] = words;
    const top = program.commands.find((known) => known.name() === name) ?? program.command(name).helpGroup(`${group}:`);
    const parser = subcommand ? top.command(subcommand) : top;
    if (subcommand) top.description(top.commands.map((known) => known.name()).join(" | "));
    declare(parser, command).action(() => {
      parsed = { command, options: { ...argumentsOf(command, parser.processedArgs), ...parser.optsWithGlobals() } };
    });
  }
  try {
    program.parse(argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, argv);
  }
  return parsed;
}

export function commandName(argv: string[]): string | undefined {
  return argv.find((word, index) => !word.startsWith("-") && !["-C", "--workspace"].includes(argv[index - 1] ?? ""));
}

function specsOf({ options }: Command): [name: string, spec: OptionSpec][] {
  return Object.entries(options);
}

function declare(parser: Parser, command: Command): Parser {
  parser.description(command.summary);
  for (const [name, spec] of specsOf(command)) {
    if (spec.argument) parser.argument(spec.argument, helpFor(spec));
    else parser.addOption(flagFor(name, spec));
  }
  if (command.writes) parser.option("--dry-run", "say what would happen, and change nothing");
  if (command.examples) parser.addHelpText("after", `\nExamples:\n  ${command.examples.join("\n  ")}`);
  return parser;
}

/** The positional arguments by name. Several words for one text are joined. */
function argumentsOf(command: Command, values: unknown[]): object {
  const positional = specsOf(command).filter(([, { argument }]) => argument);
  const named = positional.map(([name, { type }], index) => {
    const value = values[index];
    return [name, type === "text" && Array.isArray(value) ? value.join(" ") : value];
  });
  return Object.fromEntries(named);
}

/** `buildsOn` becomes `--builds-on`. */
function flagFor(name: string, spec: OptionSpec): Option {
  const { type, short, value = "text", choices, hasSynonyms } = spec;
  const long = `--${name.replaceAll(/[A-Z]/g, "-$&").toLowerCase()}${type === "switch" ? "" : ` <${value}>`}`;
  const flag = new Option(short ? `-${short}, ${long}` : long, helpFor(spec));
  if (choices && !hasSynonyms) return flag.choices(choices);
  if (type === "list") return flag.argParser<string[]>((text, earlier) => [...(earlier ?? []), text]);
  return type === "count" ? flag.argParser(wholeNumber) : flag;
}

function helpFor({ help, type, argument, choices, hasSynonyms, readsStandardInput }: OptionSpec): string {
  const notes = [
    hasSynonyms && `one of ${choices?.join(", ")}`,
    type === "list" && !argument && "repeat the flag for each",
    readsStandardInput && "- reads standard input",
  ];
  return [help, ...notes].filter(Boolean).join("; ");
}

function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("It must be a whole number above zero.");
  return Number(value);
}

function usageError({ code, message }: CommanderError, argv: string[]): MemnyxError {
  const name = code === "commander.unknownCommand" || commandName(argv) === "help" ? undefined : commandName(argv);
  // An unknown "option" with spaces in it is the user's text, which may hold a secret. Only the message has it.
  if (code === "commander.unknownOption" && /'-[^']*\s/.test(message.split("\n(Did")[0] ?? "")) {
    return new MemnyxError("usage", "Text that starts with a dash is read as an option.", "Put `--` before it.");
  }
  const cause = code === "commander.help" ? "The command is missing or not known." : message.replace(/^error: /, "");
  return new MemnyxError("usage", cause, `See \`git memnyx help${name ? ` ${name}` : ""}\`.`);
}
