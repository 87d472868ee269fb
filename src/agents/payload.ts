import { isAbsolute } from "node:path";
import type { Env } from "../env.js";
import { tryParseJson } from "../store/files.js";
import { keysOf } from "./json-values.js";
import type { AgentProfile } from "./profiles/profile.js";
import { PROFILES } from "./profiles.js";

/** What we use of the JSON that an agent sends to a hook. */
export interface HookPayload {
  /** The agent that sent it, which need not be the one that the hook was installed for. */
  profile: AgentProfile;
  sessionId: string | undefined;
  /** Where the agent works. */
  folders: string[];
}

/** Never throws: a field that is missing or malformed is unknown, and the others still count. */
export function parsePayload(text: string, installedFor: AgentProfile, variables: Env["variables"]): HookPayload {
  const fields = keysOf(tryParseJson(text));
  const profile = PROFILES.find((one) => one.isRunningHook?.(fields, variables)) ?? installedFor;
  const folderLists = profile.payload.folders.map((key) => [fields[key]].flat().filter(isAbsolutePath));
  return {
    profile,
    sessionId: profile.payload.sessionId.map((key) => fields[key]).find(isPlainId),
    folders: folderLists.find((folders) => folders.length > 0) ?? [],
  };
}

/** The id is committed in the session's file, so anything but a plain token is dropped. */
function isPlainId(value: unknown): value is string {
  return typeof value === "string" && /^\w[\w.:-]{0,127}$/.test(value);
}

function isAbsolutePath(value: unknown): value is string {
  return typeof value === "string" && isAbsolute(value) && !value.includes("\0");
}
