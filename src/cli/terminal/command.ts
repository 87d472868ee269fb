import type { Env } from "../../env.js";

export const EXIT = { fine: 0, failure: 1, usage: 2, cannotTell: 3 } as const;

export interface Option {
  /** In commander's notation: `--kind <kind>`. */
  flags: string;
  help: string;
  choices?: readonly string[];
  /** May be given several times; the value is then a list. */
  repeatable?: boolean;
  /** Takes a whole number above zero. */
  number?: boolean;
}

/** What a command hands back: `data` is printed for `--json`, `text` otherwise, and `warnings` go to stderr. */
export interface Report {
  data: object | undefined;
  text: string;
  warnings?: readonly string[];
  exitCode?: number;
}

export interface Invocation<Flags> {
  env: Env;
  args: (string | undefined)[];
  flags: Flags & { json?: boolean; dryRun?: boolean };
}

export interface Command<Flags = object> {
  summary: string;
  /** Name and help of each positional argument, in commander's notation: `<text>`, `[id]`. */
  args?: Record<string, string>;
  options?: readonly Option[];
  /** A command that writes takes `--dry-run`. */
  writes?: boolean;
  /** Printed under the options in `--help`. */
  examples?: readonly string[];
  run(invocation: Invocation<Flags>): Promise<Report>;
}

/** Commands by name, each loaded only when it runs. A name of two words is a subcommand. */
export type CommandTable = Record<string, () => Promise<{ command: Command }>>;

export const SESSION_OPTION: Option = {
  flags: "--session <id>",
  help: "the session to act on (default: MEMNYX_SESSION, else the current one)",
};

/** The lines that are there, as one text. */
export function lines(...parts: (string | false | undefined | null | readonly string[])[]): string {
  return parts.flatMap((part) => (part === false || part === undefined || part === null ? [] : part)).join("\n");
}

/** The end of a line that reports a write. */
export function committedAs(commit: string | null | undefined): string {
  return commit ? `, committed as ${commit.slice(0, 10)}` : "";
}
