import { callerFrom } from "../agents/caller.js";
import { type BriefOptions, type BriefResult, writeBrief } from "../brief/write.js";
import type { Env } from "../env.js";
import { addLoaded } from "../freshness/loaded.js";
import { requireCount } from "../project/limits.js";
import { openScope } from "../project/open/any-scope.js";
import { beginReading, keepEditsSeen } from "../sources/reading/reading.js";

/** What to know now. It writes nothing to the work tree. */
export async function brief(env: Env, options: BriefOptions = {}): Promise<BriefResult> {
  requireCount("budget", options.budget);
  const scope = await openScope(env, { anywhere: true });
  const reading = beginReading(scope);
  const { loaded, work: _, ...result } = await writeBrief(reading, options);
  await keepEditsSeen(reading);
  const caller = callerFrom(env.variables)?.sessionId;
  if (caller) addLoaded(scope.cache, caller, loaded);
  return result;
}
