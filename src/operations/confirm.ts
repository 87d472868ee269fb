import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { type ConfirmedEntry, recordConfirmations } from "../freshness/confirming.js";
import { openScope } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { withScopeLock } from "../project/scope.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { currentOrNew, findCurrent } from "../sessions/current.js";
import { readMemory } from "../sources/all.js";
import { beginReading } from "../sources/reading/reading.js";
import { quoted } from "../text/display.js";

export interface ConfirmOptions extends SessionOptions {
  ids: readonly string[];
}

export interface ConfirmResult {
  confirmed: ConfirmedEntry[];
  /** The session that records it, and that session's file. */
  session: string;
  path: string;
  warnings: string[];
}

/** Says that entries still hold for the code as it is now. It is recorded in the current session, opening one if need be. */
export async function confirm(env: Env, options: ConfirmOptions): Promise<ConfirmResult> {
  const ids = [options.ids ?? []].flat();
  if (ids.length === 0) throw new MemnyxError("usage", "No entry is named.", FIND_IDS);
  const scope = await openScope(env, options);
  return withScopeLock(scope, async (scope) => {
    const current = currentOrNew(scope, await findCurrent(scope, options.session));
    const reading = beginReading(scope);
    const memory = await readMemory(reading);
    const entries = [
      ...new Map(ids.map((id) => requireCurrent(memory, id)).map((entry) => [entry.id, entry])).values(),
    ];
    const { session, warnings } = await recordConfirmations(scope, current, entries, reading);
    return {
      confirmed: entries.map(({ id, kind, text }) => ({ id, kind, text })),
      session: session.id,
      path: session.path,
      warnings: [...current.warnings, ...warnings],
    };
  });
}

const FIND_IDS = "`git memnyx recall WORDS` shows entries with their ids.";

function requireCurrent(memory: Memory, id: string): MemoryEntry {
  const entry = memory.find(id);
  if (!entry || entry.confirms)
    throw new MemnyxError("unknown-id", `There is no entry ${quoted(id)}, so nothing was confirmed.`, FIND_IDS);
  const successor = memory.find(memory.successors.get(entry.id)?.id ?? "");
  if (successor && successor.origin.reach !== "unmerged") {
    const hint = `Confirm ${successor.id}, or supersede it with what holds now.`;
    throw new MemnyxError("usage", `${entry.id} was superseded by ${successor.id}, so nothing was confirmed.`, hint);
  }
  if (entry.origin.reach === "unmerged") {
    const message = `${entry.id} is only on ${entry.origin.branch ?? "another worktree"}, so nothing was confirmed.`;
    throw new MemnyxError("usage", message, "Confirm it there, or here once it has landed.");
  }
  return entry;
}
