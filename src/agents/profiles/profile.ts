import type { Env } from "../../env.js";

// Nearly every command loads the profiles, so they hold data and small functions, and import no parser.

export const AGENT_HOOKS = ["agent-start", "agent-compact", "agent-end"] as const;
export type AgentHook = (typeof AGENT_HOOKS)[number];

export type JsonObject = Record<string, unknown>;

/** One value in a JSON or TOML settings file. `path` lists the keys that lead to it. */
export interface AgentSetting {
  file: string;
  path: readonly string[];
}

/** All that is particular to one coding agent. Paths are relative to the top of the work tree. */
export interface AgentProfile {
  /** Its name in `--agents` and in hook commands. */
  id: string;
  title: string;
  /** Its name in a session's file. */
  caller: string;
  /** A repository that has any of these files or folders uses it. */
  signs: readonly string[];
  /** Instructions that other agents read too. They are a sign only until `init` has put its block in them. */
  sharedSign?: string;
  /** The environment variables that hold its session's id in its shell. The first that is set counts. */
  sessionVariables: readonly string[];
  /** A variable that is set in its shell, even where there is no id. */
  shellVariable?: string;
  /** The folder in which it makes worktrees. */
  worktreeFolder?: string;
  /** It reads the first of these that exists. The last is the one to create. */
  instructions: readonly string[];
  /** A setting that lists files to read in place of `instructions`. */
  instructionsSetting?: AgentSetting;
  skillsFolder: string;
  hooks: HookSettings | HookPlugin;
  /** The fields of a hook's input that may hold the session's id, and the folders that it works in. */
  payload: { sessionId: readonly string[]; folders: readonly string[] };
  /** For an agent that also runs the hooks of another: whether it is the one that is running this hook. */
  isRunningHook?(payload: JsonObject, variables: Env["variables"]): boolean;
  /** What its start hook prints. `variables` would identify the session, if the agent set them in its shell. */
  startReply(context: string, variables: Record<string, string> | undefined): object;
  /** The longest context that reaches the model whole. */
  contextCap: { amount: number; unit: "characters" | "bytes" };
  mcp: McpSettings;
  transcripts?: Transcripts;
}

/** Hooks that are listed in a JSON file, under `hooks` and the name of an event. */
export interface HookSettings {
  file: string;
  /** The agent's event for each of our hooks, and the time that we ask for, in the agent's own unit. */
  events: Partial<Record<AgentHook, { name: string; timeout: number }>>;
  /** What is added to an event's list: a handler, or a group that has handlers under `hooks`. */
  entry(command: string, timeout: number, hook: AgentHook): object;
  /** The key of a handler's command. Default: `command`. */
  commandKey?: string;
  /** Keys that the file must have at its top. */
  requiredKeys?: JsonObject;
  /** What the user is told when hooks are added. */
  notice?: string;
  /** The hooks are off when the first of these settings that is set has this value. */
  offSwitch?: { label: string; settings: readonly AgentSetting[]; value: boolean };
}

/** Hooks that are a JavaScript file, all of which memnyx writes. */
export interface HookPlugin {
  file: string;
  source(commandFor: (hook: AgentHook) => string): string;
}

export interface McpSettings {
  /** A JSON or TOML file, which lists the servers by name under `key`. */
  file: string;
  key: string;
  /** The entry for memnyx's own server. */
  server: JsonObject;
  /** Which variables it expands in an entry: `${NAME}`, or `$NAME` as well. Default: none. */
  expands?: "braced" | "braced-and-bare";
  /** The variable that stands for the project's folder there. */
  folderVariable?: string;
  /** Where its entries have other keys: their `command`, `args`, `env`, `url`, `headers` and `tokenVariable`. */
  standardKeys?(entry: JsonObject): JsonObject;
  /** A JSON file with the user's own servers: those for all folders at its top, and a section for each folder. */
  user?: { file(variables: Env["variables"]): string | undefined; section(folder: string): string[] };
  /** The key that lists the servers which the user has refused, in these files and in the user's section. */
  refusals?: { key: string; files: readonly string[] };
}

/** Its logs of past sessions, in JSON Lines. */
export interface Transcripts {
  /** The folders that may hold the logs of the worktree at `root`, up to `depth` levels down. */
  folders(root: string, variables: Env["variables"]): string[];
  depth: number;
  /** The session's id and folder, if this line has them. */
  sessionIn(line: JsonObject): { id?: unknown; cwd?: unknown } | undefined;
}

export const MCP_SERVER = { command: "git", args: ["memnyx", "mcp"] };

/** Claude Code's form of hooks, which other agents have adopted. With no matcher, they fire at every kind of start. */
export const COMMON_HOOKS: Pick<HookSettings, "events" | "entry"> = {
  events: {
    "agent-start": { name: "SessionStart", timeout: 30 },
    "agent-compact": { name: "PreCompact", timeout: 10 },
    "agent-end": { name: "SessionEnd", timeout: 3 },
  },
  entry: (command, timeout) => ({ hooks: [{ type: "command", command, timeout }] }),
};

/** Claude Code's form of reply, which other agents have adopted. Some of them reject any further key. */
export function sessionStartReply(additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } };
}
