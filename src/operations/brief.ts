import { callerFrom } from "../agents/caller.js";
import { type BriefOptions, type BriefResult, countAsGiven, writeBrief } from "../brief/write.js";
import type { Env } from "../env.js";
import { addLoaded } from "../freshness/loaded.js";
import { requireCount } from "../project/limits.js";
import { openScope } from "../project/open/any-scope.js";
import type { Scope } from "../project/scope.js";
import { beginReading, keepEditsSeen } from "../sources/reading/reading.js";

/** What to know now. It writes nothing to the work tree. */
export async function brief(env: Env, options: BriefOptions = {}): Promise<BriefResult> {
  requireCount("budget", options.budget);
  return briefIn(await openScope(env, { anywhere: true }), options);
}

/** `smallerBudget` gives the budget with which to try again, if a text is too long for its reader. */
export async function briefIn(
  scope: Scope,
  options: BriefOptions,
  smallerBudget?: (text: string) => number | undefined,
): Promise<BriefResult> {
  const reading = beginReading(scope);
  const { loaded, work: _, ...result } = await writeBrief(reading, options);
  const budget = smallerBudget?.(result.text);
  if (budget !== undefined) return briefIn(scope, { ...options, budget }, smallerBudget);
  countAsGiven(scope, result);
  await keepEditsSeen(reading);
  const caller = callerFrom(scope.env.variables)?.sessionId;
  if (caller) addLoaded(scope.cache, caller, loaded);
  return result;
}
