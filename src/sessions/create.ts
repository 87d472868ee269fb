import { callerFrom } from "../agents/caller.js";
import type { Refs } from "../git/refs.js";
import type { Session } from "../model/session/session.js";
import { addProse, newSession, updateMarker } from "../model/session/session-edits.js";
import { newRecord } from "../project/records.js";
import type { Scope } from "../project/scope.js";
import type { PullRequestLookup } from "../project/session-store.js";
import type { JournaledSession } from "./save.js";

export interface NewSessionFacts {
  refs: Refs;
  lookup: PullRequestLookup;
  /** The finalized session that the new one continues. */
  predecessor: Session | undefined;
  goal?: string | undefined;
  workstream?: string | undefined;
}

/** A new session of this checkout, not yet saved. */
export function createSession(
  scope: Scope,
  { refs, lookup, predecessor, goal, workstream }: NewSessionFacts,
): JournaledSession {
  const { store, layout, placement } = scope;
  const start = { refs, pullRequest: lookup.pullRequest, previous: predecessor?.marker, workstream };
  const { opening, marker } = store.begin(start);
  const blank = newSession(
    { ...marker, project_slug: placement?.slug ?? marker.project_slug },
    layout.session(opening.id),
  );
  const inherited = marker.follows && predecessor?.goal;
  const session = withCaller(scope, addProse(blank, "Goal", goal ?? inherited), true);
  const onWorkBranch = opening.branch !== null && opening.branch !== refs.defaultBranch;
  const earlierBranches = onWorkBranch ? undefined : [...new Set(refs.branches.map(({ name }) => name))];
  return { record: { ...newRecord(opening, session, refs.defaultTips[0]?.tip), earlierBranches }, session };
}

/** Notes the calling agent in the marker. While no id is known, it may be that of the last agent in this worktree. */
export function withCaller({ env, store }: Scope, session: Session, searchTranscripts: boolean): Session {
  const { agent, agent_session_ids: ids = [] } = session.marker;
  const given = callerFrom(env.variables);
  const found = searchTranscripts && ids.length === 0 && !given?.sessionId ? store.ownership.lastAgent() : undefined;
  const caller = found && (!given || given.agent === found.agent) ? found : given;
  if (!caller) return session;
  return updateMarker(session, {
    agent: agent ?? caller.agent,
    agent_session_ids: [...new Set([...ids, ...(caller.sessionId ? [caller.sessionId] : [])])],
  });
}
