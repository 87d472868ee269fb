import { callerFrom } from "../agents/caller.js";
import { MemnyxError } from "../errors.js";
import { placeOf } from "../project/places.js";
import type { Scope } from "../project/scope.js";
import { hasSessionFile } from "../project/session-files.js";
import { isAt, type SessionRecord } from "../store/journal.js";

// Readers use this file too, so it imports no parser and takes no lock.

/**
 * The open sessions that a command could mean: the one that it names; else the calling agent's; else those that are
 * open here. There is a current session when this gives exactly one.
 */
export function candidateSessions(
  scope: Scope,
  named: string | undefined,
  accepts: (record: SessionRecord) => boolean = () => true,
): SessionRecord[] {
  const { journal, env, store } = scope;
  const wanted = wantedSession(scope, named);
  const wantedIds = wanted ? idsMatching(wanted, journal.live()) : [];
  const caller = callerFrom(env.variables)?.sessionId ?? "";
  const open = journal.live().filter(({ state }) => state === "open");
  const here = open.filter((record) => isHere(scope, record) && accepts(record));
  const choices = [
    open.filter(({ id }) => wantedIds.includes(id)),
    here.filter(({ callers }) => callers.includes(caller)),
    here.filter(store.ownership.mayWrite),
  ];
  return choices.find(({ length }) => length > 0) ?? [];
}

/** jj and GitButler go from one piece of work to another with no branch to show it. A session's file goes with its work. */
export function isHere(scope: Scope, record: SessionRecord): boolean {
  if (!isAt(record, placeOf(scope))) return false;
  return !scope.here.managedBy || record.observed === null || hasSessionFile(scope, record.id);
}

/** For a reader, to which several candidates are no error. */
export function currentRecord(scope: Scope, named?: string): SessionRecord | undefined {
  const [only, ...others] = candidateSessions(scope, named);
  return others.length === 0 ? only : undefined;
}

export function wantedSession({ env }: Scope, named: string | undefined): string | undefined {
  return named || env.variables.MEMNYX_SESSION;
}

/** An id is named whole, or by a part such as its six hex digits. */
function idsMatching(wanted: string, sessions: readonly { id: string }[]): string[] {
  const ids = sessions.map(({ id }) => id);
  if (ids.includes(wanted)) return [wanted];
  return wanted.length < 4 ? [] : [...new Set(ids)].filter((id) => id.includes(wanted));
}

/** The one session that `wanted` names. Throws if it could mean several. */
export function sessionNamed<T extends { id: string }>(wanted: string, sessions: readonly T[]): T | undefined {
  const matches = idsMatching(wanted, sessions);
  if (matches.length > 1) throw ambiguous(`"${wanted}" matches several sessions`, matches);
  return sessions.find(({ id }) => id === matches[0]);
}

export const NAME_A_SESSION = "Name one in full: as --session ID, or in MEMNYX_SESSION.";

export function ambiguous(cause: string, ids: readonly string[]): MemnyxError {
  const listed = [...ids.slice(0, 20), ...(ids.length > 20 ? ["…"] : [])].map((id) => `\n  ${id}`).join("");
  return new MemnyxError("ambiguous", `${cause}:${listed}`, NAME_A_SESSION);
}

export function unknownSession(wanted: string): MemnyxError {
  return new MemnyxError("unknown-id", `There is no session "${wanted}".`, "`git memnyx status --all` lists them.");
}
