import { placeOf } from "../project/places.js";
import type { Scope } from "../project/scope.js";
import { VERDICTS } from "./judging/verdict.js";
import type { SessionDelivery } from "./transport.js";

/** The sessions that a hook has opened, and that have no file yet. */
export function openedSessions(scope: Scope): SessionDelivery[] {
  const worktrees = scope.store.checkouts().map((checkout) => placeOf(scope, checkout).worktree);
  const openings = scope.journal
    .openings()
    .filter(({ branch, worktree }) => branch !== null || worktrees.includes(worktree));
  return openings.map((record) => ({ id: record.id, record, ...VERDICTS.empty }));
}
