import type { ManagingTool } from "../git/managing-tools.js";
import { placeOf } from "../project/places.js";
import type { Checkout, Locked } from "../project/scope.js";
import { type JournaledSession, saveSession } from "../sessions/save.js";
import { isAt } from "../store/journal.js";

// Where jj or GitButler makes the commits, memnyx only writes the files.

/** Writes a session's file in that tool's work tree, which becomes the session's home. */
export function writeForTool(
  scope: Locked,
  worktree: Checkout,
  { record, session }: JournaledSession,
): JournaledSession {
  const place = placeOf(scope, worktree);
  const atHome = isAt(record, place) ? record : { ...record, ...place, observed: null, committed: false };
  return saveSession(scope, { record: atHome, session });
}

/** `branch` is where the files belong, if not with the work at hand. */
export function leftToTool(tool: ManagingTool, what: string, branch?: string): string {
  const next = branch ? `Commit it to ${branch} with ${tool}.` : `Commit it with the rest of your work.`;
  return `${tool} makes the commits here, so memnyx leaves ${what} in the work tree. ${next}`;
}
