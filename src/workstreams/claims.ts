import { MemnyxError } from "../errors.js";
import { displayName } from "../git/refs.js";
import { namedBranch } from "../model/session/marker.js";
import type { Scope } from "../project/scope.js";
import type { SessionSummary } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { sessionNamed } from "../sessions/choose.js";
import { readMemory } from "../sources/all.js";
import { deletedPaths } from "../sources/own/other-worktrees.js";
import { beginReading, type Reading } from "../sources/reading/reading.js";
import { quoted } from "../text/display.js";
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

async function fetchedSessions({ scope, refs, files }: Reading, memory: Memory): Promise<SessionSummary[]> {
  const { layout, journal, store } = scope;
  const fetched = refs.branches.filter(({ remote, name }) => remote && name !== refs.defaultBranch);
  if (fetched.length === 0) return [];
  const range = { include: fetched.map(({ tip }) => tip), exclude: refs.defaultTips.map(({ tip }) => tip) };
  const changes = store.committed.commits(range).flatMap((commit) => commit.changes);
  // Commits come newest first, and a map keeps the last value that it is given.
  const newest = new Map(changes.toReversed().map(({ path, blob }) => [path, blob]));
  // A squashed branch may live on, with an older copy of a session that has landed.
  const known = new Set([...store.committed.landedIds(refs), ...memory.sessions.map(({ id }) => id)]);
  const copies = [...newest].flatMap(([path, blob]) => {
    const id = layout.sessionAt(path);
    return id && blob && !known.has(id) && !journal.has(id) ? [{ path, blob, format: "session" as const }] : [];
  });
  const deleted = deletedPaths(store.committed, { include: copies.length > 0 ? range.exclude : [] });
  const sessions = (await files.parse(copies.filter(({ path }) => !deleted.has(path)))).flatMap(
    ({ session }) => session ?? [],
  );
  return sessions.map((session) => {
    const branch = fetched.find(({ name }) => name === session.branch);
    return branch ? { ...session, branch: displayName(branch) } : session;
  });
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
