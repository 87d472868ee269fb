import type { Place } from "./place.js";

export interface Flag {
  value: "none" | "required" | "optional";
  choices?: string[];
}

export interface Command {
  /** As the usage line has them: `<text>`, `[id]`, `[query...]`. */
  arguments: string[];
  /** By each spelling, so `-y` and `--yes` are two. */
  flags: Record<string, Flag>;
}

/** Every command that the help lists, by its words. The global flags are those of `memnyx` itself. */
export function readCommands(place: Place, words: string[] = []): Record<string, Command> {
  const help = place.memnyx(...words, "--help");
  const usage = /^Usage: .*/.exec(help)?.[0] ?? "";
  const commands: Record<string, Command> = {
    [["memnyx", ...words].join(" ")]: {
      arguments: usage.split(" ").filter((word) => /^[<[]/.test(word) && word !== "[options]"),
      flags: Object.fromEntries(rowsUnder(help, /^Options:/).flatMap(flagsIn)),
    },
  };
  if (!usage.includes("[command]")) return commands;
  const names = rowsUnder(help, /^(?!Options|Global Options|Arguments|Examples).*:\n/).map((row) => row.split(" ")[0]);
  for (const name of names) {
    if (name && name !== "help") Object.assign(commands, readCommands(place, [...words, name]));
  }
  return commands;
}

/** The rows of the paragraphs with such a heading, each with its wrapped lines joined. */
function rowsUnder(help: string, heading: RegExp): string[] {
  return help
    .split("\n\n")
    .filter((paragraph) => heading.test(paragraph))
    .flatMap((paragraph) => paragraph.split(/\n {2}(?=\S)/).slice(1))
    .map((row) => row.replace(/\n +/g, " "));
}

function flagsIn(row: string): [string, Flag][] {
  const [term = ""] = row.split("  ");
  const value = term.includes("<") ? "required" : term.includes("[") ? "optional" : "none";
  const choices = /\(choices: ("[^"]*"(?:, "[^"]*")*)/.exec(row)?.[1];
  const flag: Flag = choices ? { value, choices: JSON.parse(`[${choices}]`) as string[] } : { value };
  return term.split(/,? /).flatMap((word) => (word.startsWith("-") ? [[word, flag] as [string, Flag]] : []));
}
