import type { Env } from "../env.js";
import type { Workstream } from "../model/shared/workstream.js";
import { openScope } from "../project/open/any-scope.js";
import { currentRecord } from "../sessions/choose.js";
import { readMemory } from "../sources/all.js";
import { beginReading } from "../sources/reading/reading.js";
import { type ActiveSession, activeSessionsOn } from "../workstreams/claims.js";

export interface WorkstreamsResult {
  /** As fold will leave them, each with the sessions that are open on it. */
  workstreams: (Workstream & { active: ActiveSession[] })[];
  /** That of the latest session. */
  last: string | null;
  /** That of the current session. */
  current: string | null;
  warnings: string[];
}

/** What there is to work on here. It takes no lock, and writes nothing to the work tree. */
export async function workstreams(env: Env): Promise<WorkstreamsResult> {
  const reading = beginReading(await openScope(env, { anywhere: true }));
  const memory = await readMemory(reading);
  const claims = memory.workstreams.length > 0 ? await activeSessionsOn(reading, memory) : [];
  const session = currentRecord(reading.scope)?.id;
  return {
    workstreams: memory.workstreams.map((one) => ({
      ...one,
      active: claims.filter(({ workstream }) => workstream === one.slug),
    })),
    last: memory.lastWorkstream ?? null,
    current: memory.sessions.find(({ id }) => id === session)?.workstream ?? null,
    warnings: memory.warnings,
  };
}
