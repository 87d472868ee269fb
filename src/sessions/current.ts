import { callerFrom } from "../agents/caller.js";
import { MemnyxError } from "../errors.js";
import type { Refs } from "../git/refs.js";
import { DETACHED } from "../model/session/marker.js";
import type { Session } from "../model/session/session.js";
import { updateMarker } from "../model/session/session-edits.js";
import { homeOf, placeOf } from "../project/places.js";
import type { Locked } from "../project/scope.js";
import { isAt, isGivenUp, type SessionRecord } from "../store/journal.js";
import { compareTimes } from "../text/time.js";
import { adoptNewFiles } from "./adopt.js";
import { ambiguous, candidateSessions, isHere, unknownSession, wantedSession } from "./choose.js";
import { createSession, type NewSessionFacts, withCaller } from "./create.js";
import { findNamed } from "./find.js";
import { noticeEdits, type SessionProblem } from "./notice.js";
import { type JournaledSession, saveSession, withParsedText } from "./save.js";

export type CurrentSession =
  | { found: JournaledSession }
  | {
      found: undefined;
      refs: Refs;
      /** The last session that was finalized here. */
      predecessor: Session | undefined;
      /** Open sessions of this branch that another clone began. */
      resumable: Session[];
    };

export interface SessionFilter {
  /** Pass over every open session. */
  fresh?: boolean | undefined;
  /** Pass over those that fail this, unless one is named. */
  accepts?: ((record: SessionRecord) => boolean) | undefined;
}

/** The named session; else the calling agent's; else the one open session of this worktree and branch. */
export async function findCurrent(
  scope: Locked,
  named: string | undefined,
  { fresh = false, accepts }: SessionFilter = {},
): Promise<CurrentSession> {
  const here = placeOf(scope);
  const onThisBranch = scope.journal.live().filter((record) => isAt(record, here));
  scope.store.leaveReusedBranches(scope, onThisBranch);
  const atHome = () => scope.journal.live().filter((record) => isHere(scope, record));
  const wanted = fresh ? undefined : wantedSession(scope, named);
  const chosen = wanted ? await findWanted(scope, wanted) : undefined;
  if (chosen?.state === "open") return { found: withParsedText(scope, chosen) };

  const pick = async (records: SessionRecord[]): Promise<JournaledSession | undefined> => {
    const problems = await noticeEdits(scope, scope.here, records);
    const candidates = fresh ? [] : candidateSessions(scope, named, accepts);
    const ids = candidates.map(({ id }) => id);
    if (ids.length > 1) throw ambiguous("Several sessions are open here", ids);
    const [record] = candidates;
    throwFirst(problems.filter(({ id }) => id === record?.id));
    return record && withParsedText(scope, record);
  };
  const known = await pick(atHome());
  if (known) return { found: known };

  const refs = scope.store.refs();
  scope.store.followBranches(scope, refs);
  const { problems, foreign } = await adoptNewFiles(scope, scope.here, refs);
  if (!fresh) throwFirst(problems);
  const found = await pick(atHome());
  if (found) return { found };

  const sessions = [
    ...foreign.filter(({ marker }) => marker.branch === (here.branch ?? DETACHED)),
    ...(chosen ? [chosen] : atHome()).map((record) => withParsedText(scope, record).session),
  ];
  const finalized = sessions.filter(
    ({ id, marker }) => marker.state === "finalized" && !sessions.some((other) => other.marker.follows === id),
  );
  const predecessor = finalized.sort((a, b) => compareTimes(a.marker.finalized_at, b.marker.finalized_at)).at(-1);
  const resumable = foreign.filter((session) => sessions.includes(session) && session.marker.state === "open");
  return { found: undefined, refs, predecessor, resumable };
}

export interface OpenedSession extends JournaledSession {
  isNew: boolean;
  warnings: string[];
}

/** The current session, or else a new one that is not yet saved. */
export function currentOrNew(
  scope: Locked,
  current: CurrentSession,
  { lookup: known, ...purpose }: Partial<Pick<NewSessionFacts, "goal" | "workstream" | "lookup">> = {},
): OpenedSession {
  if (current.found) return { ...current.found, isNew: false, warnings: [] };
  const lookup = known ?? scope.store.lookUpPullRequest(current.refs);
  const warnings = current.resumable.map(
    ({ id }) => `Another clone left ${id} open on this branch. \`git memnyx start --resume ${id}\` takes it over.`,
  );
  return {
    ...createSession(scope, { ...current, lookup, ...purpose }),
    isNew: true,
    warnings: [...warnings, ...(scope.placement?.warnings ?? [])],
  };
}

/** Saves a session that the caller has written to, and makes it that agent's current one. */
export function saveCurrent(scope: Locked, { record, session }: JournaledSession): JournaledSession {
  const { journal, env } = scope;
  const here = placeOf(scope);
  const caller = callerFrom(env.variables)?.sessionId;
  const binds = caller !== undefined && !record.callers.includes(caller);
  const callers = binds ? [...record.callers, caller] : record.callers;
  const marked = updateMarker(
    withCaller(scope, session, false),
    session.olderForm ? {} : { branch: record.branch ?? DETACHED },
  );
  const saved = saveSession(scope, { record: { ...record, callers, closedAs: undefined }, session: marked });
  if (binds) releaseOthers(scope, record.id, caller);
  if (isAt(record, here) && journal.opening(here)) journal.setOpening(here, undefined);
  return saved;
}

/** An agent has one current session in a checkout. */
export function releaseOthers(scope: Locked, session: string, caller: string): void {
  const bound = scope.journal.live().filter((other) => isAt(other, placeOf(scope)) && other.callers.includes(caller));
  for (const other of bound.filter(({ id }) => id !== session))
    scope.journal.save({ ...other, callers: other.callers.filter((id) => id !== caller) });
}

async function findWanted(scope: Locked, wanted: string): Promise<SessionRecord | undefined> {
  const named = await findNamed(scope, wanted);
  if (!named) {
    if (scope.journal.opening(placeOf(scope))?.id === wanted) return undefined;
    throw unknownSession(wanted);
  }
  if (!isAt(named, placeOf(scope))) scope.store.followBranches(scope, scope.store.refs());
  const record = scope.journal.get(named.id) ?? named;
  const home = homeOf(scope, record);
  if (home) throwFirst(await noticeEdits(scope, home, [record]));
  const latest = scope.journal.get(record.id) ?? record;
  if (!isGivenUp(latest)) return latest;
  const hint = `\`git memnyx start --resume ${record.id}\` takes it up again.`;
  throw new MemnyxError("no-session", `Session ${record.id} was abandoned.`, hint);
}

function throwFirst([problem]: readonly SessionProblem[]): void {
  if (problem) throw problem.error;
}
