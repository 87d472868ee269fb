import { callerFrom } from "../agents/caller.js";
import { MemnyxError } from "../errors.js";
import { localBranch } from "../git/refs.js";
import type { Session } from "../model/session/session.js";
import { updateMarker } from "../model/session/session-edits.js";
import { homeOf, placeOf } from "../project/places.js";
import type { Locked, Scope } from "../project/scope.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { shellWord } from "../text/shell.js";
import { ageOf, timestamp } from "../text/time.js";
import { currentOrNew, findCurrent, type OpenedSession } from "./current.js";
import { findNamed } from "./find.js";
import { noticeEdits } from "./notice.js";
import { withParsedText } from "./save.js";

const RECENTLY_MS = 10 * 60_000;

/** Makes an open or abandoned session this worktree's, not yet saved. Undefined if this clone has none of that name. */
export async function takeOver(scope: Locked, wanted: string): Promise<OpenedSession | undefined> {
  const { journal, store, layout, env } = scope;
  const here = placeOf(scope);
  const found = await findNamed(scope, wanted);
  if (!found && journal.opening(here)?.id === wanted) return currentOrNew(scope, await findCurrent(scope, wanted));
  if (!found) return undefined;
  if (found.state === "finalized") {
    throw new MemnyxError(
      "no-session",
      `Session ${found.id} is finalized, and is not written again.`,
      "`git memnyx start` opens its successor.",
    );
  }
  const home = homeOf(scope, found);
  if (!isAt(found, here)) {
    const tip = localBranch(scope.store.refs(), found.branch)?.tip;
    // Two branches that share a session would conflict over its file.
    if (home || store.committedText(layout.session(found.id), tip) !== undefined) {
      const hint = home
        ? `Continue it in ${home.root}.`
        : `Continue it there: \`git switch ${shellWord(found.branch ?? "")}\`.`;
      throw new MemnyxError("busy", `Session ${found.id} lives on ${found.branch ?? "a detached HEAD"}.`, hint);
    }
  }
  store.shelve(scope, found.id, "open");
  const moved = journal.save({
    ...found,
    ...here,
    closedAs: undefined,
    announced: undefined,
    earlierBranches: undefined,
    formerBranch: undefined,
  });
  const [problem] = await noticeEdits(scope, scope.here, [moved]);
  if (problem) throw problem.error;
  const { record, session } = withParsedText(scope, journal.get(found.id) ?? moved);
  return {
    record,
    session: store.inOwnForm(updateMarker(session, { state: "open", resumed_at: timestamp(env.now()) })),
    isNew: false,
    warnings: takenWarnings(scope, record, session),
  };
}

/** Of two who resume a session at once, the second must learn of the first. */
function takenWarnings({ env }: Scope, { id, callers }: SessionRecord, { marker }: Session): string[] {
  const isRecent = env.now().getTime() - Date.parse(marker.resumed_at ?? "") < RECENTLY_MS;
  if (!isRecent || callers.includes(callerFrom(env.variables)?.sessionId ?? "")) return [];
  const when = ageOf(marker.resumed_at ?? "", env.now());
  return [
    `${id} was already resumed ${when}. If someone else is working in it, use --fresh for a session of your own.`,
  ];
}
