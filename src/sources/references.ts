import { MemnyxError } from "../errors.js";
import { knownIds, type Session } from "../model/session/session.js";
import type { Scope } from "../project/scope.js";

/** An entry that supersedes a mistyped id would leave the old knowledge standing, unnoticed. */
export async function requireKnownEntries(scope: Scope, session: Session, ids: readonly string[]): Promise<void> {
  const own = knownIds(session);
  const foreign = ids.filter((id) => !own.has(id));
  if (foreign.length === 0) return;
  // Most entries refer to none, and then no reader is loaded.
  const unknown = await (await import("./entry-ids.js")).firstUnknownId(scope, foreign);
  if (unknown === undefined) return;
  throw new MemnyxError(
    "unknown-id",
    `There is no entry ${unknown}, so nothing was stored.`,
    "`git memnyx recall WORDS` shows entries with their ids.",
  );
}
