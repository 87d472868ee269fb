import type { AgentHook, AgentProfile, JsonObject } from "../agents/profiles/profile.js";
import { type AgentRun, noteRun } from "../agents/runs.js";
import { type ModelContext, noteReminder } from "../brief/reminders/context.js";
import type { Reminder } from "../brief/reminders/wording.js";
import type { Env } from "../env.js";
import { cloneAround } from "../git/clone-files.js";
import { openScope } from "../project/open/any-scope.js";
import type { Scope } from "../project/scope.js";
import { logGiven } from "../store/given-log.js";
import type { Speaker } from "./context-files.js";
import { repositoryFromShim } from "./places.js";

/** One firing of an agent's hook. */
export interface Firing {
  hook: AgentHook;
  profile: AgentProfile;
  /** Undefined where the payload names no session. Nothing can then be said only once, so only a brief is given. */
  speaker: Speaker | undefined;
  /** The payload as it came, and parsed. */
  input: string;
  fields: JsonObject;
  /** In the folder that the agent works in, and with its session's id. */
  env: Env;
  /** Keeps a fault for `doctor`. */
  recordFault(error: unknown): void;
}

export function noteRunOf({ stateDir, here, env }: Scope, { sessionId, profile }: Speaker): AgentRun {
  const facts = { root: here.root, head: here.head, startedAt: env.now().getTime() };
  return noteRun(stateDir, { id: sessionId, agent: profile.id, ...facts });
}

/** Notes a reminder in its context, and gives its text once `save` has stored that. */
export function deliver(
  { stateDir, env }: Scope,
  { context, calls, save }: { context: ModelContext; calls: number; save(): boolean },
  reminder: Reminder | undefined,
): string | undefined {
  if (reminder) noteReminder(context, reminder, calls);
  if (!save() || !reminder) return undefined;
  logGiven(stateDir, reminder.ids, env.now().getTime());
  return reminder.text;
}

/** The rest of about three seconds is for cataloguing what was read, and for the answer. */
const INDEXING_MS = 1300;

/** The scope for a hook that reads memory. The agent waits, so a large memory is indexed a part at a time. */
export async function openInTime(env: Env): Promise<Scope> {
  const deadline = Date.now() + INDEXING_MS;
  // The shim looked where the agent began, which it may have left.
  const found = repositoryFromShim(env);
  const repository = found && found.root === cloneAround(env.cwd)?.root ? found : undefined;
  return { ...(await openScope(env, { anywhere: true, repository })), deadline };
}
