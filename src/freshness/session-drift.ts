import { callerFrom } from "../agents/caller.js";
import { isDurable } from "../model/entry/kinds.js";
import type { Scope } from "../project/scope.js";
import type { JournaledSession } from "../sessions/save.js";
import { readMemory } from "../sources/all.js";
import { beginReading } from "../sources/reading/reading.js";
import { type Drift, findDrift } from "./drift.js";
import { clearLoaded, readLoaded } from "./loaded.js";

/** Compares what an open session's briefs showed with memory as it is now, and with what the session adds. */
export async function driftOf(scope: Scope, tracked: JournaledSession): Promise<Drift[]> {
  const { record, session } = tracked;
  if (record.state !== "open") return [];
  const briefed = callersOf(scope, tracked).map((caller) => readLoaded(scope.cache, caller));
  const loaded = Object.fromEntries([record.loaded ?? {}, ...briefed].flatMap((one) => Object.entries(one)));
  if (Object.keys(loaded).length === 0 && !session.entries.some(({ kind }) => isDurable(kind))) return [];
  return findDrift(await readMemory(beginReading(scope)), loaded, session);
}

/** Drift is reported once: an agent's next session begins with nothing loaded. */
export function closeDrift(scope: Scope, tracked: JournaledSession): void {
  clearLoaded(scope.cache, callersOf(scope, tracked));
}

function callersOf({ env }: Scope, { record }: JournaledSession): string[] {
  const caller = callerFrom(env.variables)?.sessionId;
  return [...new Set([...record.callers, ...(caller ? [caller] : []), record.id])];
}
