import { localBranch, type Refs } from "../git/refs.js";
import { sameText } from "../markdown/lines.js";
import { isSessionId } from "../model/naming.js";
import { requireNoSecret } from "../model/secrets.js";
import { DETACHED } from "../model/session/marker.js";
import { parseSession, type Session } from "../model/session/session.js";
import { placeOf } from "../project/places.js";
import { newRecord } from "../project/records.js";
import type { Checkout, Locked, Scope } from "../project/scope.js";
import { memoryFile, readSessionFile } from "../project/session-files.js";
import { listFolderLater } from "../store/files.js";
import type { SessionRecord } from "../store/journal.js";
import { problemsOf, type SessionProblem } from "./notice.js";

export interface Adoption {
  problems: SessionProblem[];
  /** Committed sessions that the journal does not know: another clone's, or inherited from a parent branch. */
  foreign: Session[];
}

/** Starts to list a worktree's memory folder, which has every landed session, so that other work can go on meanwhile. */
export function listSessionFolders(scope: Scope, worktree: Checkout): Promise<string[]> {
  const list = async () => listFolderLater(memoryFile(scope, scope.layout.dir, worktree));
  const listing = list();
  // A failure is for whoever asks for the names, and nobody may.
  listing.catch(() => {});
  return listing;
}

/**
 * Takes into the journal the session files that reached a worktree without us: made by hand or by the older
 * workflow, or written while `.git` was read-only.
 */
export async function adoptNewFiles(
  scope: Locked,
  worktree: Checkout,
  refs: Refs,
  known: { landed?: ReadonlySet<string>; listing?: Promise<string[]> } = {},
): Promise<Adoption> {
  const { journal, layout, store } = scope;
  const scan: Adoption = { problems: [], foreign: [] };
  if (!store.mayHaveNewFiles(worktree)) return scan;
  const { listing = listSessionFolders(scope, worktree), landed = store.committed.landedIds(refs) } = known;
  for (const id of (await listing).filter((name) => !landed.has(name) && isSessionId(name) && !journal.has(name))) {
    const committed = store.committedText(layout.session(id), worktree.head);
    const problems = await problemsOf(id, async () => {
      const text = readSessionFile(scope, id, worktree);
      if (text === undefined) return;
      const session = parseSession(text, id, layout.session(id));
      const isOwnBranch = session.marker.branch === (worktree.branch ?? DETACHED);
      const openedHere = journal.opening(placeOf(scope, worktree))?.id.slice(-6) === id.slice(-6);
      const isOurs = committed === undefined || (isOwnBranch && (session.olderForm || openedHere || journal.readOnly));
      if (isOurs) await adopt(scope, worktree, refs, session, sameText(committed, text));
      else scan.foreign.push(session);
    });
    // What is wrong with someone else's committed file is for `check` to say, and must not stop this branch.
    if (committed === undefined) scan.problems.push(...problems);
  }
  return scan;
}

export async function adopt(
  scope: Locked,
  worktree: Checkout,
  refs: Refs,
  session: Session,
  committed: boolean,
): Promise<SessionRecord> {
  await requireNoSecret(session.text, scope.config.secrets.allow, session.path);
  const { marker } = session;
  const here = placeOf(scope, worktree);
  const branch = localBranch(refs, marker.branch)?.name ?? here.branch;
  const opened = scope.journal.opening(here);
  const opening = { ...here, branch, id: session.id, openedAt: marker.started_at, base: opened?.base ?? null };
  const record = newRecord(opening, session, refs.defaultTips[0]?.tip);
  return scope.journal.save({
    ...record,
    observed: session.text,
    committed,
    callers: marker.agent_session_ids ?? [],
  });
}
