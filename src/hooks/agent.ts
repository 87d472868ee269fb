import { callerVariables } from "../agents/caller.js";
import { hookCall } from "../agents/hook-command.js";
import { parsePayload } from "../agents/payload.js";
import type { AgentHook, AgentProfile } from "../agents/profiles/profile.js";
import type { Env } from "../env.js";
import { attempt, type ErrorCode, toMemnyxError } from "../errors.js";
import { findRepository } from "../git/repository.js";
import { isFolder, readText } from "../store/files.js";
import { isInside, pathWithin } from "../store/paths.js";
import { recordHookFault, stateDirOf } from "../store/state.js";
import { oneLine, shorten } from "../text/display.js";

/** memnyx is off there, or the agent has a choice to make that no hook can make for it. */
const NOT_FAULTS: readonly ErrorCode[] = ["not-a-repository", "not-opted-in", "ambiguous"];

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
  const { profile, sessionId, folders } = parsePayload(input, installedFor, inherited.variables);
  // A hook's own folder is where the agent began, which it may have left for a worktree.
  const cwd = folders.find((folder) => isInside(inherited.cwd, folder)) ?? folders[0] ?? inherited.cwd;
  // An agent may remove its worktree before it says that it has ended.
  if (inherited.variables.MEMNYX === "0" || !isFolder(cwd)) return undefined;
  if (profile !== installedFor && hasOwnHook(profile, hook, cwd)) return undefined;

  const identity = sessionId === undefined ? undefined : callerVariables(profile, sessionId);
  const variables = { ...inherited.variables, ...identity };
  const context = await contextFrom(hook, profile, { ...inherited, cwd, variables });
  return context === undefined ? undefined : profile.startReply(context, identity);
}

async function contextFrom(hook: AgentHook, profile: AgentProfile, env: Env): Promise<string | undefined> {
  try {
    if (hook === "agent-start") return await (await import("./start-context.js")).startContext(env, profile);
    await (await import("../operations/checkpoint.js")).checkpoint(env, { automatic: true });
    return undefined;
  } catch (thrown) {
    const { code, message } = toMemnyxError(thrown);
    if (NOT_FAULTS.includes(code)) return undefined;
    const cause = shorten(oneLine(message), 500);
    recordFault(env, `${hook}: ${cause}`);
    if (hook !== "agent-start") return undefined;
    return `memnyx could not load this project's memory. ${cause} \`git memnyx doctor\` says more.`;
  }
}

function hasOwnHook(profile: AgentProfile, hook: AgentHook, workspace: string): boolean {
  try {
    return readText(pathWithin(workspace, profile.hooks.file))?.includes(hookCall(hook, profile)) ?? false;
  } catch {
    // Two briefs do less harm than none.
    return false;
  }
}

function recordFault(env: Env, line: string): void {
  // When git itself fails there is nowhere to keep the record.
  const repository = attempt(() => findRepository(env)).value;
  if (repository) recordHookFault(stateDirOf(repository), line);
}
