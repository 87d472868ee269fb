import { MemnyxError } from "../errors.js";
import { sameText } from "../markdown/lines.js";
import { requireNoSecret } from "../model/secrets.js";
import { reparse } from "../model/session/session.js";
import { removeEntries } from "../model/session/session-edits.js";
import { absorbFile } from "../model/session/session-versions.js";
import { placeOf } from "../project/places.js";
import { versionOf, withSession } from "../project/records.js";
import type { Checkout, Locked } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { withParsedText } from "./save.js";

/** A session file that could not be taken in. The journal keeps its last good version. */
export interface SessionProblem {
  id: string;
  error: MemnyxError;
}

export function describeProblem({ error }: SessionProblem): string {
  return `${error.message} ${error.hint}`;
}

/** Runs `work`, and hands back what is wrong with the session's file in place of throwing it. */
export async function problemsOf(id: string, work: () => unknown): Promise<SessionProblem[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (error instanceof MemnyxError && error.code !== "git") return [{ id, error }];
    throw error;
  }
}

/** Copies to the journal whatever has changed in a worktree's session files. */
export async function noticeEdits(
  scope: Locked,
  worktree: Checkout,
  records = scope.journal.live(),
): Promise<SessionProblem[]> {
  if (scope.store.isBeingRewritten(worktree)) return [];
  const place = placeOf(scope, worktree);
  const problems: SessionProblem[] = [];
  for (const record of records) {
    const atHome = isAt(record, place);
    const ridesAlong = !atHome && record.worktree === place.worktree && !record.parked;
    if (atHome || ridesAlong)
      problems.push(...(await problemsOf(record.id, () => noticeFile(scope, worktree, record, atHome))));
  }
  return problems;
}

async function noticeFile(scope: Locked, worktree: Checkout, record: SessionRecord, atHome: boolean): Promise<void> {
  const { journal, store, layout } = scope;
  const path = layout.session(record.id);
  const text = readSessionFile(scope, record.id, worktree);
  const home = atHome ? placeOf(scope, worktree) : {};
  if (text === undefined) {
    if (atHome && store.wasDeletedByCommit(record, worktree.head)) journal.save({ ...record, closedAs: "abandoned" });
    return;
  }
  if (text === record.observed) {
    if (atHome && record.worktree !== placeOf(scope, worktree).worktree) journal.save({ ...record, ...home });
    return;
  }
  const isCommitted = sameText(text, store.committedText(path, worktree.head));
  // Another branch's own copy, as a stacked branch has, is not an edit of this session.
  if (!atHome && isCommitted) return;

  await requireNoSecret(text, scope.config.secrets.allow, path);
  // Such a tool also puts back versions that HEAD does not have.
  const isFromGit = isCommitted || worktree.managedBy !== undefined;
  const next = absorb(scope, record, text, isFromGit && record.versions.includes(versionOf(text)));
  journal.save({
    ...next,
    ...home,
    observed: text,
    committed: next.committed || (isCommitted && sameText(text, next.text)),
  });
}

/** Takes in a version that someone committed on a session's own branch while no command looked. */
export function noticeCommitted(scope: Locked, id: string, text: string): Promise<SessionProblem[]> {
  return problemsOf(id, async () => {
    const record = scope.journal.get(id);
    if (!record || record.versions.includes(versionOf(text))) return;
    await requireNoSecret(text, scope.config.secrets.allow, scope.layout.session(id));
    const next = absorb(scope, record, text, false);
    const versions = [...new Set([...next.versions, versionOf(text)])];
    scope.journal.save({ ...next, versions, committed: sameText(text, next.text) });
  });
}

function absorb(scope: Locked, record: SessionRecord, text: string, wentBack: boolean): SessionRecord {
  const { session } = withParsedText(scope, record);
  const before = record.observed === null ? undefined : reparse(session, record.observed);
  const absorbed = absorbFile({ file: reparse(session, text), journal: session, before, wentBack });
  return withSession(record, removeEntries(absorbed, scope.journal.forgotten()));
}
