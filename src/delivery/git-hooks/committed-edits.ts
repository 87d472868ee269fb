import { sameText } from "../../markdown/lines.js";
import { type RepositoryScope, withScopeLock } from "../../project/scope.js";
import { isAt, type Place } from "../../store/journal.js";
import { HOOK_WAIT_MS } from "./outcome.js";

/**
 * The file of the branch that was just left may have been edited and committed with no command between. The branch
 * may be deleted next, so this is the journal's last chance to see that. `commit` was its tip.
 */
export async function noticeEditsLeftBehind(scope: RepositoryScope, left: Place, commit: string): Promise<void> {
  const { journal, store, layout } = scope;
  for (const { id, text, observed } of journal.live().filter((record) => isAt(record, left))) {
    const committed = store.committedText(layout.session(id), commit);
    if (committed === undefined || sameText(committed, text) || sameText(committed, observed ?? "")) continue;
    const { noticeCommitted } = await import("../../sessions/notice.js");
    await withScopeLock(scope, (locked) => noticeCommitted(locked, id, committed), HOOK_WAIT_MS);
  }
}
