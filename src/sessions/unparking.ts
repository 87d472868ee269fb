import type { Locked } from "../project/scope.js";
import type { SessionRecord } from "../store/journal.js";
import { describeProblem, noticeEdits } from "./notice.js";
import { saveSession, withParsedText } from "./save.js";

/** Writes sessions from the journal back to this worktree. Says which could not be. */
export async function bringBack(scope: Locked, records: SessionRecord[]): Promise<string[]> {
  const problems = await noticeEdits(scope, scope.here, records);
  for (const { id } of records) {
    const record = scope.journal.get(id);
    const isBlocked = problems.some((problem) => problem.id === id);
    if (record && !record.closedAs && !isBlocked) saveSession(scope, withParsedText(scope, record));
  }
  return problems.map(describeProblem);
}
