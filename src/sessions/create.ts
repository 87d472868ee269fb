import { callerFrom } from "../agents/caller.js";
import { callerFromTranscripts } from "../agents/transcripts.js";
import type { Refs } from "../git/refs.js";
import { writeFrontMatter } from "../markdown/front-matter.js";
import { folderSessionId, sessionId } from "../model/naming.js";
import { DETACHED, type Marker } from "../model/session/marker.js";
import { reparse, type Session } from "../model/session/session.js";
import { addProse, newSession, updateMarker } from "../model/session/session-edits.js";
import { newRecord } from "../project/records.js";
import { placeOf, type Scope } from "../project/scope.js";
import { newOpening } from "../project/session-files.js";
import { dateOf, timestamp } from "../text/time.js";
import { type PullRequestLookup, pullRequestFacts } from "./pull-request.js";
import type { Tracked } from "./save.js";

export interface Beginning {
  refs: Refs;
  lookup: PullRequestLookup;
  /** The finalized session that the new one continues. */
  predecessor: Session | undefined;
  goal?: string | undefined;
  workstream?: string | undefined;
}

/** A new session of this worktree and branch, not yet saved. It is the one that the hook opened, if it did. */
export function createSession(scope: Scope, beginning: Beginning): Tracked {
  const { journal, repository, layout, placement } = scope;
  if (layout.inFolder) return createInFolder(scope, beginning);
  const { refs, lookup, predecessor, goal } = beginning;
  const here = placeOf(scope);
  const opened = journal.opening(here);
  const isUnused =
    opened && !journal.live().some(({ id }) => id.endsWith(opened.id.slice(-7))) && !journal.has(opened.id);
  const opening = isUnused ? opened : newOpening(scope);
  // A hook uses no network, so the pull request can join the name only now, before there is a folder.
  const facts = { worktreePath: repository.root, branch: repository.branch, pullRequest: lookup.pullRequest };
  const id = lookup.pullRequest ? sessionId(dateOf(opening.openedAt), facts, opening.id.slice(-6)) : opening.id;

  const { target, pr, issues, workstream_slug, project_slug } = predecessor?.marker ?? {};
  const marker: Marker = {
    session_id: id,
    state: "open",
    branch: here.branch ?? DETACHED,
    started_at: opening.openedAt,
    ...pullRequestFacts({ target, pr, issues }, refs, here.branch, lookup.pullRequest),
    project_slug: placement?.slug ?? project_slug,
    workstream_slug,
    follows: predecessor?.id,
  };
  const session = withCaller(
    scope,
    addProse(newSession(marker, layout.session(id)), "Goal", goal ?? predecessor?.goal),
    true,
  );
  const record = newRecord({ ...opening, ...here, id }, session, refs.defaultTips[0]?.tip);
  const onWorkBranch = here.branch !== null && here.branch !== refs.defaultBranch;
  const earlierBranches = onWorkBranch ? undefined : [...new Set(refs.branches.map(({ name }) => name))];
  return { record: { ...record, earlierBranches }, session };
}

/** A folder has no branch for a session to be named for, or to continue on. */
function createInFolder(scope: Scope, { goal, workstream }: Beginning): Tracked {
  const { env, layout, placement } = scope;
  const openedAt = timestamp(env.now());
  const id = folderSessionId(openedAt, workstream, env.randomHex(6));
  const marker: Marker = {
    session_id: id,
    state: "open",
    branch: DETACHED,
    started_at: openedAt,
    project_slug: placement?.slug,
    workstream_slug: workstream,
  };
  const blank = newSession(marker, layout.session(id));
  const session = addProse(reparse(blank, writeFrontMatter(blank.text, { branch: undefined })), "Goal", goal);
  return { record: newRecord({ id, openedAt, base: null, ...placeOf(scope) }, session, undefined), session };
}

/** Notes the calling agent in the marker. Transcripts are searched only while no id is known, and not where many agents share a folder. */
export function withCaller({ env, repository, layout }: Scope, session: Session, searchTranscripts: boolean): Session {
  const { agent, agent_session_ids: ids = [] } = session.marker;
  const given = callerFrom(env.variables);
  const found =
    searchTranscripts && !layout.inFolder && ids.length === 0 && !given?.sessionId
      ? callerFromTranscripts(repository.root, env.variables)
      : undefined;
  const caller = found && (!given || given.agent === found.agent) ? found : given;
  if (!caller) return session;
  return updateMarker(session, {
    agent: agent ?? caller.agent,
    agent_session_ids: [...new Set([...ids, ...(caller.sessionId ? [caller.sessionId] : [])])],
  });
}
