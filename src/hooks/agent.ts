import { callerVariables } from "../agents/caller.js";
import { eventsOf, hookCall } from "../agents/hook-command.js";
import { fieldsOf, payloadIn } from "../agents/payload.js";
import type { AgentHook, AgentProfile, JsonObject } from "../agents/profiles/profile.js";
import { toolInputIn } from "../agents/tool-call.js";
import type { Env } from "../env.js";
import { attempt, type ErrorCode, toMemnyxError } from "../errors.js";
import { cloneAround } from "../git/clone-files.js";
import { isFolder, readText } from "../store/files.js";
import { isInside, pathWithin } from "../store/paths.js";
import { recordHookFault, stateDirOf } from "../store/state.js";
import { ifPossible } from "../store/writes.js";
import { oneLine, shorten } from "../text/display.js";
import { ContextFiles, type Speaker } from "./context-files.js";
import type { Firing } from "./firing.js";

/** memnyx is off there, or the agent has a choice to make that no hook can make for it. */
const NOT_FAULTS: readonly ErrorCode[] = ["not-a-repository", "not-opted-in", "ambiguous"];

/** Each gives the text for the model, if any. A hook loads only its own. */
const HANDLERS: Record<AgentHook, (firing: Firing) => Promise<string | undefined>> = {
  "agent-start": async (firing) => (await import("./at-start.js")).atStart(firing),
  "agent-subagent": async (firing) => (await import("./at-start.js")).atSubagent(firing),
  "agent-prompt": async (firing) => (await import("./at-prompt.js")).atPrompt(firing),
  "agent-tool": async (firing) => (await import("./at-tool.js")).atTool(firing),
  "agent-idle": async (firing) => (await import("./at-stop.js")).atStop(firing),
  "agent-compact": async (firing) => (await import("./at-pause.js")).atCompaction(firing),
  "agent-end": async (firing) => (await import("./at-pause.js")).atEnd(firing),
};
const NEEDING_NO_REPLY: readonly AgentHook[] = ["agent-start", "agent-compact", "agent-end"];

/**
 * Runs a hook that was installed for `installedFor`, and gives the JSON that the agent expects, if any. A fault of
 * ours never fails the agent: it is a record for `doctor` and, at the start, one line in place of the brief.
 */
export async function runAgentHook(
  hook: AgentHook,
  installedFor: AgentProfile,
  input: string,
  inherited: Env,
): Promise<object | undefined> {
  const fields = fieldsOf(input);
  const { profile, sessionId, subagentId, folders } = payloadIn(fields, installedFor, inherited.variables);
  // A hook's own folder is where the agent began, which it may have left for a worktree.
  const cwd = folders.find((folder) => isInside(inherited.cwd, folder)) ?? folders[0] ?? inherited.cwd;
  // An agent may remove its worktree before it says that it has ended.
  if (inherited.variables.MEMNYX === "0" || !ifPossible(() => isFolder(cwd))) return undefined;
  if (profile.isFalseAlarm?.(hook, fields) || (profile !== installedFor && hasOwnHook(profile, hook, cwd)))
    return undefined;

  const identity = sessionId === undefined ? undefined : callerVariables(profile, sessionId);
  const env = { ...inherited, cwd, variables: { ...inherited.variables, ...identity } };
  const speaker = sessionId === undefined ? undefined : { profile, installedFor, sessionId, subagentId };
  if (!profile.reply && !NEEDING_NO_REPLY.includes(hook)) return silence(cwd, speaker);
  const recordFault = (error: unknown) =>
    inClone(cwd, (stateDir) => recordHookFault(stateDir, `${hook}: ${causeOf(error)}`));
  const text = await textFrom({ hook, profile, speaker, input, fields, env, recordFault });
  if (text === undefined) return undefined;
  if (hook === "agent-start") return profile.startReply(text, identity);
  return profile.reply?.(text, { hook, event: eventIn(fields, profile, hook), toolInput: toolInputIn(fields) });
}

async function textFrom(firing: Firing): Promise<string | undefined> {
  const { hook, env, speaker } = firing;
  try {
    return await HANDLERS[hook](firing);
  } catch (thrown) {
    const { code } = toMemnyxError(thrown);
    // Another hook of the same context is at work, and a reminder is not worth a longer wait.
    if (code === "busy" && !NEEDING_NO_REPLY.includes(hook)) return undefined;
    // The next call would only meet the same again.
    if (hook === "agent-tool") silence(env.cwd, speaker);
    if (NOT_FAULTS.includes(code)) return undefined;
    firing.recordFault(thrown);
    if (hook !== "agent-start") return undefined;
    return `memnyx could not load this project's memory. ${causeOf(thrown)} \`git memnyx doctor\` says more.`;
  }
}

function causeOf(error: unknown): string {
  return shorten(oneLine(toMemnyxError(error).message), 500);
}

/** A reply must name the event that it answers, and one hook may serve several. */
function eventIn(fields: JsonObject, { hooks }: AgentProfile, hook: AgentHook): string {
  const names = "events" in hooks ? eventsOf(hooks, hook).map(({ name }) => name) : [];
  return names.find((name) => name === fields.hook_event_name) ?? names[0] ?? "";
}

function hasOwnHook(profile: AgentProfile, hook: AgentHook, cwd: string): boolean {
  try {
    const folders = [cwd, cloneAround(cwd)?.root ?? cwd];
    return folders.some((folder) =>
      readText(pathWithin(folder, profile.hooks.file))?.includes(hookCall(hook, profile)),
    );
  } catch {
    // Two briefs do less harm than none.
    return false;
  }
}

function silence(cwd: string, speaker: Speaker | undefined): undefined {
  if (speaker) inClone(cwd, (stateDir) => new ContextFiles(stateDir, speaker).silence());
  return undefined;
}

/** Outside a clone that has run `init`, there is nowhere to keep anything. */
function inClone(cwd: string, work: (stateDir: string) => void): void {
  const clone = attempt(() => ifPossible(() => cloneAround(cwd))).value;
  if (clone && isFolder(stateDirOf(clone))) work(stateDirOf(clone));
}
