import { endRun } from "../agents/runs.js";
import { newContext } from "../brief/reminders/context.js";
import { checkpoint } from "../operations/checkpoint.js";
import { openScope } from "../project/open/any-scope.js";
import { ContextFiles } from "./context-files.js";
import type { Firing } from "./firing.js";

/** Before a compaction: the context's entries are about to be gone, and the session gets a checkpoint. */
export async function atCompaction({ profile, speaker, env }: Firing): Promise<undefined> {
  if (speaker) {
    const files = new ContextFiles((await openScope(env, { anywhere: true })).stateDir, speaker);
    files.save(newContext([], profile.start?.missesCompaction && !speaker.subagentId ? "lost" : "given"));
    files.dropFilter();
  }
  await checkpoint(env, { automatic: true });
  return undefined;
}

export async function atEnd({ speaker, env }: Firing): Promise<undefined> {
  try {
    await checkpoint(env, { automatic: true });
  } finally {
    if (speaker && !speaker.subagentId) endRun((await openScope(env, { anywhere: true })).stateDir, speaker.sessionId);
  }
  return undefined;
}
