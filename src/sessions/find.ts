import { sameText } from "../markdown/lines.js";
import { isSessionId } from "../model/naming.js";
import { parseSession } from "../model/session/session.js";
import type { Locked, Scope } from "../project/scope.js";
import { memoryFile, readSessionFile } from "../project/session-files.js";
import { listFolder } from "../store/files.js";
import type { SessionRecord } from "../store/journal.js";
import { adopt } from "./adopt.js";
import { sessionNamed } from "./choose.js";

/** The sessions that have a file in this worktree, by name alone. */
export function sessionIdsHere(scope: Scope): string[] {
  const { layout } = scope;
  return layout
    .sessionPaths((folder) => listFolder(memoryFile(scope, folder)))
    .flatMap((path) => layout.sessionAt(path) ?? []);
}

/** The record of a session that the user named. One that is only a file in this worktree is adopted. */
export async function findNamed(scope: Locked, wanted: string): Promise<SessionRecord | undefined> {
  const { journal, layout, here, store } = scope;
  const exact = isSessionId(wanted) ? journal.get(wanted) : undefined;
  if (exact) return exact;
  const others = () => [...sessionIdsHere(scope).map((id) => ({ id })), ...journal.closed()];
  const id = (sessionNamed(wanted, journal.live()) ?? sessionNamed(wanted, others()))?.id;
  if (id === undefined) return undefined;
  const text = journal.has(id) ? undefined : readSessionFile(scope, id);
  if (text === undefined) return journal.get(id);
  const committed = sameText(text, store.committedText(layout.session(id), here.head));
  return adopt(scope, here, scope.store.refs(), parseSession(text, id, layout.session(id)), committed);
}
