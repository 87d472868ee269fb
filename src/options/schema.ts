// An operation's options as plain data. The command line makes its flags from them, and the MCP server its tools' inputs.

export interface OptionSpec {
  /** A `count` is a whole number above zero. A `list` of texts is a flag that may be given several times. */
  type: "text" | "list" | "count" | "switch";
  help: string;
  /** What help calls the flag's value. Default: `text`. */
  value?: string;
  /** The command line takes it by position, under this name: `<required>`, `[optional]` or `[several...]`. */
  argument?: string;
  /** The letter of its short flag. */
  short?: string;
  choices?: readonly string[];
  /** The command line passes on any word, since the operation also knows other spellings of the choices. */
  hasSynonyms?: boolean;
  /** On the command line, `-` stands for standard input. */
  readsStandardInput?: boolean;
}

type SpecFor<Value> = Value extends boolean
  ? { type: "switch" }
  : Value extends number
    ? { type: "count" }
    : Value extends readonly string[]
      ? { type: "list" }
      : { type: "text" };

/** Describes every option of an interface, with the right type and choices, and no other. `dryRun` is common to all. */
export type OptionTable<Options> = {
  [Name in Exclude<keyof Options, "dryRun">]: OptionSpec &
    SpecFor<NonNullable<Options[Name]>> & { choices?: readonly (Options[Name] & string)[] };
};

export const SESSION_OPTION = {
  type: "text",
  value: "id",
  help: "the session to act on, where several are open (default: MEMNYX_SESSION, else the current one)",
} as const satisfies OptionSpec;
