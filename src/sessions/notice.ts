import { MemnyxError } from "../errors.js";
import { readCommits } from "../git/history.js";
import { readFileAt } from "../git/objects.js";
import type { Worktree } from "../git/repository.js";
import { sameText } from "../markdown/lines.js";
import { requireNoSecret } from "../model/secrets.js";
import { reparse } from "../model/session/session.js";
import { removeEntries } from "../model/session/session-edits.js";
import { absorbFile } from "../model/session/session-versions.js";
import { versionOf, withSession } from "../project/records.js";
import { placeOf, type Scope } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { track } from "./save.js";

/** A session file that could not be taken in. The journal keeps its last good version. */
export interface Problem {
  id: string;
  error: MemnyxError;
}

export function describeProblem({ error }: Problem): string {
  return `${error.message} ${error.hint}`;
}

/** Runs `work`, and hands back what is wrong with the session's file in place of throwing it. */
export async function problemsOf(id: string, work: () => unknown): Promise<Problem[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (error instanceof MemnyxError && error.code !== "git") return [{ id, error }];
    throw error;
  }
}

/** Copies to the journal whatever has changed in a worktree's session files. Hold the project's lock. */
export async function noticeEdits(
  scope: Scope,
  worktree: Worktree,
  records = scope.journal.live(),
): Promise<Problem[]> {
  // Mid-rebase a file is in a passing state that says nothing of what its author wants.
  if (worktree.operation && !scope.local && !scope.journal.readOnly) return [];
  const place = placeOf(scope, worktree);
  const problems: Problem[] = [];
  for (const record of records) {
    const atHome = isAt(record, place);
    const ridesAlong = !atHome && record.worktree === place.worktree && !record.parked;
    if (atHome || ridesAlong)
      problems.push(...(await problemsOf(record.id, () => noticeFile(scope, worktree, record, atHome))));
  }
  return problems;
}

async function noticeFile(scope: Scope, worktree: Worktree, record: SessionRecord, atHome: boolean): Promise<void> {
  const { journal, repository, layout } = scope;
  const path = layout.session(record.id);
  const text = readSessionFile(scope, record.id, worktree);
  const home = atHome ? placeOf(scope, worktree) : {};
  if (text === undefined) {
    if (atHome && wasDeletedByCommit(scope, worktree, record)) journal.save({ ...record, closedAs: "abandoned" });
    return;
  }
  if (text === record.observed) {
    if (atHome && record.worktree !== placeOf(scope, worktree).worktree) journal.save({ ...record, ...home });
    return;
  }
  const isCommitted = !scope.local && sameText(text, readFileAt(repository.git, worktree.head, path));
  // Another branch's own copy, as a stacked branch has, is not an edit of this session.
  if (!atHome && isCommitted) return;

  await requireNoSecret(text, scope.config.secrets.allow, path);
  const next = absorb(scope, record, text, isCommitted && record.versions.includes(versionOf(text)));
  journal.save({
    ...next,
    ...home,
    observed: text,
    committed: next.committed || (isCommitted && sameText(text, next.text)),
  });
}

/** Takes in a version that someone committed on a session's own branch while no command looked. Hold the project's lock. */
export function noticeCommitted(scope: Scope, id: string, text: string): Promise<Problem[]> {
  return problemsOf(id, async () => {
    const record = scope.journal.get(id);
    if (!record || record.versions.includes(versionOf(text))) return;
    await requireNoSecret(text, scope.config.secrets.allow, scope.layout.session(id));
    const next = absorb(scope, record, text, false);
    const versions = [...new Set([...next.versions, versionOf(text)])];
    scope.journal.save({ ...next, versions, committed: sameText(text, next.text) });
  });
}

function absorb(scope: Scope, record: SessionRecord, text: string, wentBack: boolean): SessionRecord {
  const { session } = track(scope, record);
  const before = record.observed === null ? undefined : reparse(session, record.observed);
  const absorbed = absorbFile({ file: reparse(session, text), journal: session, before, wentBack });
  return withSession(record, removeEntries(absorbed, scope.journal.forgotten()));
}

function wasDeletedByCommit(scope: Scope, { head }: Worktree, record: SessionRecord): boolean {
  if (!head || scope.local || record.observed === null) return false;
  const range = {
    include: [head],
    exclude: record.floor ? [record.floor] : [],
    path: scope.layout.session(record.id),
  };
  const [latest] = readCommits(scope.repository.git, range).flatMap(({ changes }) => changes);
  return latest !== undefined && latest.blob === undefined;
}
