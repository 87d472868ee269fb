import { InvalidArgumentError, Command as Parser, Option as ParserOption } from "commander";
import { VERSION } from "../build-info.js";
import { COMMAND_GROUPS } from "./commands.js";
import type { Command, Option } from "./terminal/command.js";

export interface Selection {
  command: Command;
  args: (string | undefined)[];
  flags: Record<string, unknown>;
}

/** Throws commander's error for bad usage, and after printing help or the version. */
export async function selectCommand(argv: string[]): Promise<Selection | undefined> {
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
  let selection: Selection | undefined;
  for (const { group, words, load } of named.length > 0 ? named : all) {
    const { command } = await load();
    const [name = "", subcommand] = words;
    const top = program.commands.find((known) => known.name() === name) ?? program.command(name).helpGroup(`${group}:`);
    const parser = subcommand ? top.command(subcommand) : top;
    if (subcommand) top.description(top.commands.map((known) => known.name()).join(" | "));
    declare(parser, command).action(() => {
      selection = { command, args: parser.processedArgs, flags: parser.optsWithGlobals() };
    });
  }
  program.parse(argv, { from: "user" });
  return selection;
}

export function commandName(argv: string[]): string | undefined {
  return argv.find((word, index) => !word.startsWith("-") && !["-C", "--workspace"].includes(argv[index - 1] ?? ""));
}

function declare(parser: Parser, command: Command): Parser {
  parser.description(command.summary);
  for (const [name, help] of Object.entries(command.args ?? {})) parser.argument(name, help);
  for (const option of command.options ?? []) parser.addOption(toParserOption(option));
  if (command.writes) parser.option("--dry-run", "say what would happen, and change nothing");
  if (command.examples) parser.addHelpText("after", `\nExamples:\n  ${command.examples.join("\n  ")}`);
  return parser;
}

function toParserOption({ flags, help, choices, repeatable, number }: Option): ParserOption {
  const option = new ParserOption(flags, help);
  if (choices) return option.choices(choices);
  if (repeatable) return option.argParser<string[]>((value, earlier) => [...(earlier ?? []), value]);
  if (number) return option.argParser(wholeNumber);
  return option;
}

function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("It must be a whole number above zero.");
  return Number(value);
}
