import { transportOf } from "../delivery/transport.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { updateMarker } from "../model/session/session-edits.js";
import { openScope } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { homeOf, placeOf } from "../project/places.js";
import { withSession } from "../project/records.js";
import { type Locked, withScopeLock } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { sessionNamed, unknownSession, wantedSession } from "../sessions/choose.js";
import { findCurrent } from "../sessions/current.js";
import { findNamed } from "../sessions/find.js";
import { describeProblem, noticeEdits } from "../sessions/notice.js";
import { saveSession, withParsedText } from "../sessions/save.js";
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
  return withScopeLock(scope, async (scope) => {
    const { journal, store, here } = scope;
    const wanted = wantedSession(scope, options.session);
    const found = wanted ? await findAnywhere(scope, wanted) : await findHere(scope);
    if (!found) return abandonOpening(scope, wanted);

    const home = homeOf(scope, found);
    const problems = home ? await noticeEdits(scope, home, [found]) : [];
    const { record, session: before } = withParsedText(scope, journal.get(found.id) ?? found);
    const session = updateMarker(before, { state: "abandoned" });
    const result = {
      session: record.id,
      entries: session.entries.length,
      commit: null,
      warnings: [...problems.map(describeProblem), ...scope.journal.warnings()],
    };
    if (!home || problems.length > 0 || readSessionFile(scope, record.id, home) === undefined) {
      journal.save({ ...withSession(record, session), closedAs: "abandoned" });
      return result;
    }
    // A committed session would still land, and be checked, as it was.
    if (home !== here || store.committedText(session.path, here.head) === undefined) {
      saveSession(scope, { record, session });
      store.shelve(scope, record.id, "abandoned");
      return result;
    }
    const { commit, warnings = [] } = await transportOf(scope).commit(
      scope,
      { record, session },
      "abandon",
      "git memnyx abandon",
    );
    return { ...result, commit: commit ?? null, warnings: [...result.warnings, ...warnings] };
  });
}

async function findHere(scope: Locked): Promise<SessionRecord | undefined> {
  const current = await findCurrent(scope, undefined);
  if (current.found) return current.found.record;
  // Giving up finished work is a choice that must name it.
  if (!current.predecessor) return undefined;
  const hint = `To give up the finalized one, run \`git memnyx abandon ${current.predecessor.id}\`.`;
  throw new MemnyxError("no-session", "No session is open here.", hint);
}

async function findAnywhere(scope: Locked, wanted: string): Promise<SessionRecord | undefined> {
  return (await findNamed(scope, wanted)) ?? transportOf(scope).findElsewhere(scope, wanted);
}

function abandonOpening(scope: Locked, wanted: string | undefined): AbandonResult {
  const { journal } = scope;
  const opening = wanted ? sessionNamed(wanted, journal.openings()) : journal.opening(placeOf(scope));
  if (wanted && !opening) throw unknownSession(wanted);
  if (!opening)
    throw new MemnyxError("no-session", "No session is open here.", "Name one: `git memnyx status` lists them.");
  journal.setOpening(opening, undefined);
  return { session: opening.id, entries: 0, commit: null, warnings: [] };
}
