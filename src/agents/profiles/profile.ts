import type { Env } from "../../env.js";

// Nearly every command loads the profiles, so they hold data and small functions, and import no parser.

export const AGENT_HOOKS = [
  "agent-start",
  "agent-compact",
  "agent-end",
  "agent-prompt",
  "agent-tool",
  "agent-subagent",
  "agent-idle",
] as const;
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
  /** A subagent's shell has an id of its own, which no hook is told. */
  subagentShellsDiffer?: boolean;
  /** The folder in which it makes worktrees. */
  worktreeFolder?: string;
  /** It reads the first of these that exists. The last is the one to create. */
  instructions: readonly string[];
  /** Other agents' instructions that it reads: beside its own, or only where it has none. */
  otherInstructions?: { files: readonly string[]; read: "also" | "instead" };
  /** A setting that lists files to read in place of `instructions`. */
  instructionsSetting?: AgentSetting;
  skillsFolder: string;
  hooks: HookSettings | HookPlugin;
  /** The fields of a hook's input that may hold the session's id, the folders that it works in, and a subagent's id. */
  payload: { sessionId: readonly string[]; folders: readonly string[]; subagentId?: readonly string[] };
  /** The id of the agent whose hooks it runs too. */
  runsHooksOf?: string;
  /** For an agent that also runs the hooks of another: whether it is the one that is running this hook. */
  isRunningHook?(payload: JsonObject, variables: Env["variables"]): boolean;
  /** What its start hook prints. `variables` would identify the session, if the agent set them in its shell. */
  startReply(context: string, variables: Record<string, string> | undefined): object;
  /** What its other hooks print. An agent without it gets no reminders. */
  reply?(text: string, to: HookCall): object;
  /** Whether a firing of this hook means nothing. */
  isFalseAlarm?(hook: AgentHook, payload: JsonObject): boolean;
  /** How its start hook differs from Claude Code's. */
  start?: { missesCompaction?: boolean; overlapsPrompt?: boolean };
  tools?: AgentTools;
  permissions?: Permissions;
  /** The longest context that reaches the model whole. */
  contextCap: { amount: number; unit: "characters" | "bytes" };
  mcp: McpSettings;
  transcripts?: Transcripts;
}

/** The firing of a hook that a reply answers. */
export interface HookCall {
  hook: AgentHook;
  /** The agent's name for the event. */
  event: string;
  /** The arguments of the tool that is being called. */
  toolInput: JsonObject;
}

/** The names of its tools. */
export interface AgentTools {
  /** They read, edit or create the file that an argument names. */
  files: readonly string[];
  /** They run a command, or apply a patch in Codex's format. */
  shell: readonly string[];
  /** It runs a subagent, whose own calls look like its parent's until this one returns. */
  subagent?: string;
  /** Matches the JSON of a failed command's call, as a regular expression of both JavaScript and awk. Unset, it does not say. */
  failed?: string;
}

/** The commands that only read memory or add to the session. */
export const ALLOWED_COMMANDS = ["brief", "recall", "why", "status", "remember", "confirm", "checkpoint"] as const;
/** Those of them that the MCP server has. */
export const ALLOWED_TOOLS: readonly string[] = ALLOWED_COMMANDS.filter((command) => command !== "why");

/** A list in a JSON file of what the agent may do without asking. */
export interface Permissions extends AgentSetting {
  rules: readonly string[];
  /** What `init` says that they allow. It completes "Claude Code may now, without asking, …". */
  summary: string;
}

export interface HookEvent {
  name: string;
  /** The time that we ask for, in the agent's own unit. */
  timeout: number;
  matcher?: string;
}

/** Hooks that are listed in a JSON file, under `hooks` and the name of an event. */
export interface HookSettings {
  file: string;
  /** The agent's events for each of our hooks. */
  events: Partial<Record<AgentHook, HookEvent | HookEvent[]>>;
  /** What is added to an event's list: a handler, or a group that has handlers under `hooks`. */
  entry(command: string, timeout: number, hook: AgentHook, matcher: string | undefined): object;
  /** The key of a handler's command. Default: `command`. */
  commandKey?: string;
  /** Keys that the file must have at its top. */
  requiredKeys?: JsonObject;
  /** What the user is told when hooks are added. */
  notice?: string;
  /** Where it keeps which hooks the user has approved. `approved` is asked of that TOML file's content. */
  approvals?: {
    file(variables: Env["variables"]): string | undefined;
    approved(settings: JsonObject, hooksFile: string, event: string): boolean;
  };
  /** The hooks are off when the first of these settings that is set has this value. */
  offSwitch?: { label: string; settings: readonly AgentSetting[]; value: boolean };
}

/** Hooks that are a JavaScript file, all of which memnyx writes. */
export interface HookPlugin {
  file: string;
  /** `template` reads a file of `templates/`. */
  source(commandFor: (hook: AgentHook) => string, template: (name: string) => string): string;
}

export interface McpSettings {
  /** A JSON or TOML file, which lists the servers by name under `key`. */
  file: string;
  key: string;
  /** The entry for memnyx's own server. */
  server: JsonObject;
  /** Keys that the agent would otherwise add to the file by itself. */
  requiredKeys?: JsonObject;
  /** The key of a call's `_meta` that holds its session's id. */
  sessionKey?: string;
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
  /** The command that has ended, if this line has one. For an agent whose hooks do not say how it ended. */
  commandIn?(line: JsonObject): { id?: unknown; command?: unknown; exitCode?: unknown; time?: unknown } | undefined;
}

export const MCP_SERVER = { command: "git", args: ["memnyx", "mcp"] };

/** Claude Code's form of hooks, which other agents have adopted. With no matcher, they fire at every kind of start. */
export const COMMON_HOOKS: Pick<HookSettings, "events" | "entry"> = {
  events: {
    "agent-start": { name: "SessionStart", timeout: 30 },
    "agent-compact": { name: "PreCompact", timeout: 10 },
    "agent-end": { name: "SessionEnd", timeout: 3 },
    "agent-prompt": { name: "UserPromptSubmit", timeout: 10 },
    "agent-subagent": { name: "SubagentStart", timeout: 30 },
    "agent-idle": { name: "Stop", timeout: 10 },
  },
  entry: (command, timeout, _hook, matcher) => ({
    ...(matcher && { matcher }),
    hooks: [{ type: "command", command, timeout }],
  }),
};

/** Claude Code's form of reply, which other agents have adopted. Some of them reject any further key. */
export function sessionStartReply(additionalContext: string): object {
  return nestedReply(additionalContext, { event: "SessionStart" });
}

export function nestedReply(additionalContext: string, { event }: Pick<HookCall, "event">): object {
  return { hookSpecificOutput: { hookEventName: event, additionalContext } };
}

/** Has an agent that is about to stop take one more turn. */
export function continueReply(reason: string): object {
  return { decision: "block", reason };
}

/** Matches the tools that reminders concern, and memnyx's own, whose answers show what the agent has seen. */
export function toolMatcher({ files, shell, subagent }: AgentTools, ownPrefix: string): string {
  return `^(${[...files, ...shell, ...(subagent ? [subagent] : []), `${ownPrefix}.*`].join("|")})$`;
}
