import type { Env } from "../../env.js";
import type { OptionTable } from "../../options/schema.js";
import type { WriteOptions } from "../../project/options.js";

export const EXIT = { fine: 0, failure: 1, usage: 2, cannotTell: 3 } as const;

/** What a command hands back: `data` is printed for `--json`, and the text otherwise. */
export interface CommandOutput {
  data: (object & { warnings?: readonly string[] }) | undefined;
  text: string;
  /** Lines after the text that hold only once the change is made, such as the next step. A dry run leaves them out. */
  followUp?: string | false;
  /** For standard error. Default: those in `data`. */
  warnings?: readonly string[];
  exitCode?: number;
}

/** Chooses the words for a change that was made, or for one that a dry run only plans. */
export type Wording = (made: string, planned: string) => string;

export interface Invocation<Options> {
  env: Env;
  /** The command's arguments and flags, with those that all commands have. */
  options: Options & WriteOptions & { json?: boolean; C?: string };
  wording: Wording;
  /** Whether the user can be asked to approve a change: there is a terminal, and it is no dry run. */
  canConfirm: boolean;
}

export interface Command<Options = object> {
  summary: string;
  options: OptionTable<Options>;
  /** A command that writes takes `--dry-run`. */
  writes?: boolean;
  /** Printed under the options in `--help`. */
  examples?: readonly string[];
  run(invocation: Invocation<Options>): Promise<CommandOutput>;
}

/** The lines that are there, as one text. */
export function lines(...parts: (string | false | undefined | null | readonly string[])[]): string {
  return parts.flatMap((part) => (part === false || part === undefined || part === null ? [] : part)).join("\n");
}

/** The end of a line that reports a write. */
export function committedAs(commit: string | null | undefined): string {
  return commit ? `, committed as ${commit.slice(0, 10)}` : "";
}
