import { tryParseJson } from "../store/files.js";
import { keysOf, textsIn } from "./json-values.js";
import type { AgentTools, JsonObject } from "./profiles/profile.js";
import { filesInCommand } from "./shell-commands.js";

/** A call that has just returned. The agents name its parts in a few ways, and hooks/agent-tool.awk knows them too. */
export interface ToolCall {
  name: string;
  /** The paths that it may have read or written, as the agent gave them. */
  paths: string[];
  /** A shell command, or a patch. */
  command: string | undefined;
  /** Undefined where the agent does not say. */
  failed: boolean | undefined;
  output: string;
  /** It ran memnyx, whose answer shows entries. */
  isOwn: boolean;
}

const PATH_KEYS = ["file_path", "filePath", "notebook_path", "path"];
const COMMAND_KEYS = ["command", "patchText", "input"];
const OUTPUT_KEYS = ["tool_response", "tool_result", "toolResult", "error"];
const MOST_DEPTH = 6;

/** `text` is the payload that `fields` were parsed from. */
export function toolCallIn(fields: JsonObject, text: string, tools: AgentTools): ToolCall | undefined {
  const name = fields.tool_name ?? fields.toolName;
  if (typeof name !== "string") return undefined;
  const input = toolInputIn(fields);
  const first = (keys: string[]) => keys.map((key) => input[key]).find((value) => typeof value === "string");
  const path = tools.files.includes(name) ? first(PATH_KEYS) : undefined;
  const command =
    path === undefined && [...tools.shell, ...tools.files].includes(name) ? first(COMMAND_KEYS) : undefined;
  return {
    name,
    paths: (path === undefined ? filesInCommand(command ?? "") : [path]).filter((one) => !one.includes("\0")),
    command,
    failed: tools.failed === undefined ? undefined : new RegExp(tools.failed).test(text),
    output: OUTPUT_KEYS.flatMap((key) => textsIn(fields[key], MOST_DEPTH)).join("\n"),
    isOwn: name.includes("memnyx") || /memnyx (brief|start|recall|why|remember)/.test(command ?? ""),
  };
}

/** Copilot CLI may give the arguments as JSON in a string, and gives a patch as itself. */
export function toolInputIn(fields: JsonObject): JsonObject {
  const input = fields.tool_input ?? fields.toolArgs;
  return typeof input === "string" ? keysOf(tryParseJson(input) ?? { input }) : keysOf(input);
}
