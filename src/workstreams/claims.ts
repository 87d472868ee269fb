import { MemnyxError } from "../errors.js";
import { displayName } from "../git/refs.js";
import { namedBranch } from "../model/session/marker.js";
import type { Scope } from "../project/scope.js";
import type { SessionSummary } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { sessionNamed } from "../sessions/choose.js";
import { readMemory } from "../sources/all.js";
import { fetchedCopies } from "../sources/own/fetched-copies.js";
import { beginReading, type Reading } from "../sources/reading/reading.js";
import { quoted } from "../text/display.js";
import { onceOnly } from "../text/once.js";
import { shellWord } from "../text/shell.js";
import { ageOf, compareTimes } from "../text/time.js";

/** An open session on a workstream. */
export interface ActiveSession {
  session: string;
  workstream: string;
  item: string | null;
  startedAt: string;
  /** Its branch, with the remote's name where only a remote has it. Null where there is no branch. */
  branch: string | null;
  path: string;
}

/** The open sessions on a workstream, or on any, oldest first: in this clone, and on the remote branches as last fetched. */
export async function activeSessionsOn(reading: Reading, memory: Memory, only?: string): Promise<ActiveSession[]> {
  const { scope, records } = reading;
  const isOver = (id: string) => scope.journal.has(id) && !records.some((record) => record.id === id);
  const sessions = [...memory.sessions, ...(await fetchedSessions(reading, memory))];
  return sessions
    .filter(
      (one) => one.state === "open" && one.workstream && (only ?? one.workstream) === one.workstream && !isOver(one.id),
    )
    .sort((a, b) => compareTimes(a.startedAt, b.startedAt))
    .map(({ id, workstream = "", item, startedAt, branch }) => ({
      session: id,
      workstream,
      item: item ?? null,
      startedAt,
      branch: namedBranch(branch) ?? null,
      path: scope.layout.session(id),
    }));
}

export function describeActiveSession(
  { session, item, startedAt, branch }: Omit<ActiveSession, "workstream" | "path">,
  now: Date,
): string {
  const facts = [item ? `item "${quoted(item, 120)}"` : "no item", `started ${ageOf(startedAt, now)}`];
  return `${quoted(session)} (${[...facts, ...(branch ? [`on ${quoted(branch)}`] : [])].join(", ")})`;
}

async function fetchedSessions(reading: Reading, memory: Memory): Promise<SessionSummary[]> {
  const { scope, refs, files } = reading;
  // A squashed branch may live on, with an older copy of a session that has landed.
  const known = onceOnly(
    () => new Set([...scope.store.committed.landedIds(refs), ...memory.sessions.map(({ id }) => id)]),
  );
  const copies = fetchedCopies(reading, (id) => !known().has(id) && !scope.journal.has(id));
  const parsed = await files.parse(copies.map(({ branch: _, ...file }) => file));
  const sessions = new Map<string, SessionSummary>();
  for (const [index, { branch }] of copies.entries()) {
    const session = parsed[index]?.session;
    if (!session) continue;

    if (branch.name === session.branch) sessions.set(session.id, { ...session, branch: displayName(branch) });
    else if (!sessions.has(session.id)) sessions.set(session.id, session);
  }
  // A branch that was cut from a session's own may still have it open.
  const ended = new Set(parsed.flatMap(({ session }) => (session && session.state !== "open" ? session.id : [])));
  return [...sessions.values()].filter(({ id }) => !ended.has(id));
}

export interface Assignment {
  workstream: string;
  item: string | undefined;
  isTicked: boolean;
  /** The other sessions that are open on the workstream. */
  others: ActiveSession[];
}

/** `start` shows the sessions that are open on remote branches too, so one of those may be what was meant. */
export async function onlyFetched(scope: Scope, wanted: string): Promise<MemnyxError | undefined> {
  const reading = beginReading(scope);
  const claims = await activeSessionsOn(reading, await readMemory(reading));
  const sessions = claims.map(({ session, branch }) => ({ id: session, place: branch }));
  const { id, place } = sessionNamed(wanted, sessions) ?? {};
  const branch = reading.refs.branches.find((one) => displayName(one) === place);
  if (!branch) return undefined;
  const hint = `Resume it there, after \`git switch ${shellWord(branch.name)}\` and a pull.`;
  return new MemnyxError("busy", `Session ${id} lives on ${place}.`, hint);
}
