import { attempt, MemnyxError } from "../errors.js";
import { placeOf } from "../project/places.js";
import { type Checkout, type Locked, type Scope, withScopeLock } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import type { SessionProblem } from "./notice.js";

// For hooks and readers, which must load no parser and take no lock unless a file has changed.

const WAIT_MS = 2_000;

/** Whether a session's file in a worktree may differ from what the journal last saw. */
export function hasUnseenFile(scope: Scope, { id, observed }: SessionRecord, worktree?: Checkout): boolean {
  const { value: text, fault } = attempt(() => readSessionFile(scope, id, worktree));
  return fault !== undefined || (text !== undefined && text !== observed);
}

/** Copies the hand edits of these worktrees' own sessions to the journal. It takes the lock itself. */
export async function keepHandEdits(scope: Scope, worktrees: readonly Checkout[]): Promise<SessionProblem[]> {
  const records = scope.journal.live();
  const edited = worktrees.filter((worktree) => {
    const place = placeOf(scope, worktree);
    return records.some((record) => isAt(record, place) && hasUnseenFile(scope, record, worktree));
  });
  if (edited.length === 0) return [];
  const { noticeEdits } = await import("./notice.js");
  const notice = async (scope: Locked) => {
    const problems: SessionProblem[] = [];
    for (const worktree of edited) problems.push(...(await noticeEdits(scope, worktree)));
    return problems;
  };
  return withScopeLock(scope, notice, WAIT_MS).catch((error: unknown) => {
    // Reading is worth more than this copy, which the next command makes.
    if (error instanceof MemnyxError && error.code === "busy") return [];
    throw error;
  });
}
