import { MemnyxError } from "../errors.js";
import { readFileAt } from "../git/objects.js";
import { sameText } from "../markdown/lines.js";
import { isSessionId } from "../model/naming.js";
import { parseSession } from "../model/session/session.js";
import { memoryFile, projectRefs, type Scope } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { listFolder } from "../store/files.js";
import type { SessionRecord } from "../store/journal.js";
import { adopt } from "./adopt.js";

/** The one id that `wanted` names: whole, or by a part such as its six hex digits. */
export function matchId(wanted: string, ids: Iterable<string>): string | undefined {
  const all = [...new Set(ids)];
  const matches = all.includes(wanted) ? [wanted] : wanted.length < 4 ? [] : all.filter((id) => id.includes(wanted));
  if (matches.length > 1) throw ambiguous(`"${wanted}" matches several sessions`, matches);
  return matches[0];
}

export function ambiguous(cause: string, ids: readonly string[]): MemnyxError {
  const listed = [...ids.slice(0, 20), ...(ids.length > 20 ? ["…"] : [])].map((id) => `\n  ${id}`).join("");
  return new MemnyxError("ambiguous", `${cause}:${listed}`, "Name one in full: as --session ID, or in MEMNYX_SESSION.");
}

export function unknownSession(wanted: string): MemnyxError {
  return new MemnyxError("unknown-id", `There is no session "${wanted}".`, "`git memnyx status --all` lists them.");
}

/** The sessions that have a file in this worktree, by name alone. */
export function sessionIdsHere(scope: Scope): string[] {
  const { layout } = scope;
  return layout
    .sessionPaths((folder) => listFolder(memoryFile(scope, folder)))
    .flatMap((path) => layout.sessionAt(path) ?? []);
}

/** The record of a session that the user named. One that is only a file in this worktree is adopted. */
export async function findNamed(scope: Scope, wanted: string): Promise<SessionRecord | undefined> {
  const { journal, layout, repository } = scope;
  const exact = isSessionId(wanted) ? journal.get(wanted) : undefined;
  if (exact) return exact;
  const files = sessionIdsHere(scope);
  const id =
    matchId(
      wanted,
      journal.live().map((record) => record.id),
    ) ?? matchId(wanted, [...files, ...journal.closed().map((record) => record.id)]);
  if (id === undefined) return undefined;
  const text = journal.has(id) ? undefined : readSessionFile(scope, id);
  if (text === undefined) return journal.get(id);
  const committed = sameText(text, readFileAt(repository.git, repository.head, layout.session(id)));
  return adopt(scope, repository, projectRefs(scope), parseSession(text, id, layout.session(id)), committed);
}
