import { commitSessions, ownDestination } from "../delivery/commit-sessions.js";
import { branchOf } from "../delivery/judging/subjects.js";
import { survey } from "../delivery/judging/survey.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { readFileAt } from "../git/objects.js";
import { updateMarker } from "../model/session/session-edits.js";
import { openScope } from "../project/open.js";
import type { SessionOptions } from "../project/options.js";
import { newRecord, withSession } from "../project/records.js";
import { journalWarnings, placeOf, projectRefs, type Scope, withScopeLock } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { findCurrent } from "../sessions/current.js";
import { findNamed, matchId, unknownSession } from "../sessions/find.js";
import { describeProblem, noticeEdits } from "../sessions/notice.js";
import { homeOf, saveSession, track } from "../sessions/save.js";
import { shelve } from "../sessions/shelve.js";
import type { SessionRecord } from "../store/journal.js";

export interface AbandonResult {
  session: string;
  /** How many entries it has. The journal keeps them. */
  entries: number;
  /** The commit that marks it abandoned on this branch, if the branch had committed it. */
  commit: string | null;
  warnings: string[];
}

/** Gives a session up: nothing warns about it, rescues it or folds it any more. */
export async function abandon(env: Env, options: SessionOptions = {}): Promise<AbandonResult> {
  const scope = await openScope(env, { ...options, anywhere: true });
  const { journal, repository } = scope;
  return withScopeLock(scope, async () => {
    const wanted = options.session || env.variables.MEMNYX_SESSION;
    const found = wanted ? await findAnywhere(scope, wanted) : await findHere(scope);
    if (!found) return abandonOpening(scope, wanted);

    const home = homeOf(scope, found);
    const problems = home ? await noticeEdits(scope, home, [found]) : [];
    const { record, session: before } = track(scope, journal.get(found.id) ?? found);
    const session = updateMarker(before, { state: "abandoned" });
    const result = {
      session: record.id,
      entries: session.entries.length,
      commit: null,
      warnings: [...problems.map(describeProblem), ...journalWarnings(scope)],
    };
    if (!home || problems.length > 0 || readSessionFile(scope, record.id, home) === undefined) {
      journal.save({ ...withSession(record, session), closedAs: "abandoned" });
      return result;
    }
    // A committed session would still land, and be checked, as it was.
    const isCommittedHere =
      home === repository && readFileAt(repository.git, repository.head, session.path) !== undefined;
    if (!isCommittedHere) {
      saveSession(scope, { record, session });
      shelve(scope, record.id, "abandoned");
      return result;
    }
    const destination = ownDestination(scope, projectRefs(scope), record, "git memnyx abandon");
    const { commit } = await commitSessions(scope, destination, [{ record, session }], "abandon");
    return { ...result, commit: commit ?? null };
  });
}

async function findHere(scope: Scope): Promise<SessionRecord | undefined> {
  const current = await findCurrent(scope, undefined);
  if (current.found) return current.found.record;
  // Giving up finished work is a choice that must name it.
  if (!current.predecessor) return undefined;
  const hint = `To give up the finalized one, run \`git memnyx abandon ${current.predecessor.id}\`.`;
  throw new MemnyxError("no-session", "No session is open here.", hint);
}

async function findAnywhere(scope: Scope, wanted: string): Promise<SessionRecord | undefined> {
  const known = await findNamed(scope, wanted);
  if (known || scope.layout.inFolder) return known;
  const { sessions, snapshot } = await survey(scope);
  const id = matchId(
    wanted,
    sessions.map(({ session }) => session.id),
  );
  const judged = sessions.find(({ session }) => session.id === id);
  if (!judged || judged.record) return judged?.record;
  const { session } = judged;
  const opening = {
    id: session.id,
    branch: branchOf(judged) ?? null,
    worktree: "",
    openedAt: session.marker.started_at,
    base: null,
  };
  return newRecord(opening, session, snapshot.defaultCommits[0]);
}

function abandonOpening(scope: Scope, wanted: string | undefined): AbandonResult {
  const { journal } = scope;
  const id =
    wanted &&
    matchId(
      wanted,
      journal.openings().map((opening) => opening.id),
    );
  const opening = wanted ? journal.openings().find((one) => one.id === id) : journal.opening(placeOf(scope));
  if (wanted && !opening) throw unknownSession(wanted);
  if (!opening)
    throw new MemnyxError("no-session", "No session is open here.", "Name one: `git memnyx status` lists them.");
  journal.setOpening(opening, undefined);
  return { session: opening.id, entries: 0, commit: null, warnings: [] };
}
