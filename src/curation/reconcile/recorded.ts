import { MemnyxError } from "../../errors.js";
import type { Session } from "../../model/session/session.js";
import { placeOf } from "../../project/places.js";
import { type Locked, type Scope, withScopeLock } from "../../project/scope.js";
import { wantedSession } from "../../sessions/choose.js";
import { findCurrent } from "../../sessions/current.js";
import { findNamed } from "../../sessions/find.js";
import { readPrivateFiles } from "../../sessions/private.js";
import { withParsedText } from "../../sessions/save.js";
import { readMemory } from "../../sources/all.js";
import { beginReading } from "../../sources/reading/reading.js";
import { isAt } from "../../store/journal.js";
import { compareTimes, dateOf } from "../../text/time.js";
import type { PreparedItem } from "../document/patch.js";
import { itemsFromSessions } from "../patch/session-patch.js";

/** What the current session has recorded, as the items of a patch. */
export interface Recorded {
  session: string | undefined;
  items: PreparedItem[];
  /** The commit that the session began at. */
  base: string | undefined;
  /** The day that it was finalized, if it was. */
  statedOn: string | undefined;
}

export const NOTHING_RECORDED: Recorded = { session: undefined, items: [], base: undefined, statedOn: undefined };

export async function readRecorded(scope: Scope | undefined, named: string | undefined): Promise<Recorded> {
  if (!scope) {
    if (named === undefined) return NOTHING_RECORDED;
    throw new MemnyxError("not-opted-in", "This project has no sessions.", "Leave out --session, or give --patch.");
  }
  const { journal } = scope;
  const latest = await withScopeLock(scope, (locked) => findSession(locked, named));
  const sessions = latest ? withPredecessors(scope, latest) : [];
  // A session with only private entries has no file yet.
  const opening = named === undefined ? journal.opening(placeOf(scope))?.id : undefined;
  const ids = [...sessions.map(({ id }) => id), opening];
  const privateFiles = readPrivateFiles(scope);
  const privateEntries = privateFiles.filter(({ session }) => ids.includes(session)).flatMap(({ entries }) => entries);
  const atHand = [...sessions, ...privateFiles].flatMap(({ entries }) => entries);
  const referredTo = [
    ...atHand.flatMap(({ supersedes }) => supersedes),
    ...sessions.flatMap(({ marker }) => marker.closes ?? []),
  ];
  const memory = referredTo.length > 0 ? await readMemory(beginReading(scope)) : undefined;
  const textOf = (id: string) => (atHand.find((entry) => entry.id === id) ?? memory?.find(id))?.text;
  const finalizedAt = latest?.marker.finalized_at;
  return {
    session: latest?.id ?? (privateEntries.length > 0 ? opening : undefined),
    items: itemsFromSessions({ sessions, privateEntries, textOf }),
    base: journal.get(sessions[0]?.id ?? "")?.base ?? undefined,
    statedOn: finalizedAt && dateOf(finalizedAt),
  };
}

/** The named session; else the open one; else the last one that was finalized here, which may have landed. */
async function findSession(scope: Locked, named: string | undefined): Promise<Session | undefined> {
  const current = await findCurrent(scope, named);
  if (current.found) return current.found.session;
  const wanted = wantedSession(scope, named);
  if (wanted) {
    const record = await findNamed(scope, wanted);
    return record && withParsedText(scope, record).session;
  }
  const here = placeOf(scope);
  const landed = scope.journal.closed().filter((record) => record.closedAs === "landed" && isAt(record, here));
  const finalized = [
    ...landed.map((record) => withParsedText(scope, record).session),
    current.predecessor ?? [],
  ].flat();
  return finalized.sort((a, b) => compareTimes(a.marker.finalized_at, b.marker.finalized_at)).at(-1);
}

/** Oldest first. On the default branch every session follows the one before, so only the same day's count. */
function withPredecessors(scope: Scope, latest: Session): Session[] {
  const chain = [latest];
  for (let id = latest.marker.follows; id && !chain.some((session) => session.id === id); ) {
    const record = scope.journal.get(id);
    const session = record && withParsedText(scope, record).session;
    if (!session || dateOf(session.marker.finalized_at ?? "") < dateOf(latest.marker.started_at)) break;
    chain.unshift(session);
    id = session.marker.follows;
  }
  return chain;
}
