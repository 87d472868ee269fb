import { isAbsolute } from "node:path";
import type { Env } from "../env.js";
import { tryParseJson } from "../store/files.js";
import { keysOf } from "./json-values.js";
import type { AgentProfile, JsonObject } from "./profiles/profile.js";
import { PROFILES } from "./profiles.js";

/** What we use of the JSON that an agent sends to a hook. */
export interface HookPayload {
  /** The agent that sent it, which need not be the one that the hook was installed for. */
  profile: AgentProfile;
  sessionId: string | undefined;
  /** Where the agent works. */
  folders: string[];
  /** Set when a subagent caused the event. */
  subagentId?: string | undefined;
}

export function fieldsOf(text: string): JsonObject {
  return keysOf(tryParseJson(text));
}

/** Never throws: a field that is missing or malformed is unknown, and the others still count. */
export function payloadIn(fields: JsonObject, installedFor: AgentProfile, variables: Env["variables"]): HookPayload {
  const mayRun = ({ runsHooksOf = installedFor.id }: AgentProfile) => runsHooksOf === installedFor.id;
  const profile = PROFILES.find((one) => mayRun(one) && one.isRunningHook?.(fields, variables)) ?? installedFor;
  const folderLists = profile.payload.folders.map((key) => [fields[key]].flat().filter(isAbsolutePath));
  return {
    profile,
    sessionId: profile.payload.sessionId.map((key) => fields[key]).find(isPlainId),
    folders: folderLists.find((folders) => folders.length > 0) ?? [],
    subagentId: profile.payload.subagentId?.map((key) => fields[key]).find(isPlainId),
  };
}

/** What the user asked, without the context that Gemini CLI puts before it. */
export function promptIn(fields: JsonObject): string {
  const { prompt, initialPrompt, initial_prompt } = fields;
  const text = [prompt, initialPrompt, initial_prompt].find((value) => typeof value === "string") ?? "";
  return text.split("</hook_context>").at(-1)?.trim() ?? "";
}

export function transcriptIn(fields: JsonObject): string | undefined {
  return [fields.transcript_path].find(isAbsolutePath);
}

/** The id is committed in the session's file, so anything but a plain token is dropped. */
export function isPlainId(value: unknown): value is string {
  return typeof value === "string" && /^\w[\w.:-]{0,127}$/.test(value);
}

function isAbsolutePath(value: unknown): value is string {
  return typeof value === "string" && isAbsolute(value) && !value.includes("\0");
}
