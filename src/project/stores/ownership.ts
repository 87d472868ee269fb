import { callerFrom } from "../../agents/caller.js";
import { callerFromTranscripts } from "../../agents/transcripts.js";
import { isAnotherAgents } from "../records.js";
import type { Ownership, ScopeWithoutStore } from "../session-store.js";

/** In a repository, a worktree has one agent at a time. Whoever works there has its open session. */
export function ownedByWorktree({ here, env }: ScopeWithoutStore): Ownership {
  return {
    mayWrite: () => true,
    mayResume: () => true,
    isOffered: () => true,
    lastAgent: () => callerFromTranscripts(here.root, env.variables),
    onArrival: (claim) => claim(),
  };
}

/** Many agents work in a plain folder, so a session is nobody's until an agent starts, resumes or writes to it. */
export function ownedByWriter({ env }: ScopeWithoutStore): Ownership {
  const caller = callerFrom(env.variables)?.sessionId;
  return {
    mayWrite: (record) => !isAnotherAgents(env, record),
    // A marker with no `format` key is another tool's.
    mayResume: ({ callers, text }) => (callers.length > 0 ? callers.includes(caller ?? "") : /^format: /m.test(text)),
    // Once an agent has begun, the others' sessions are only listed as active.
    isOffered: (id, { hasBegun, session }) => !hasBegun || id === session,
    lastAgent: () => undefined,
    async onArrival() {},
  };
}
