import { readFileAt } from "../../git/objects.js";
import { sameText } from "../../markdown/lines.js";
import { type Scope, withScopeLock } from "../../project/scope.js";
import { isAt, type Place } from "../../store/journal.js";
import { HOOK_WAIT_MS } from "./outcome.js";

/**
 * The file of the branch that was just left may have been edited and committed with no command between. The branch
 * may be deleted next, so this is the journal's last chance to see that. `commit` was its tip.
 */
export async function noticeEditsLeftBehind(scope: Scope, left: Place, commit: string): Promise<void> {
  const { journal, repository, layout } = scope;
  for (const { id, text, observed } of journal.live().filter((record) => isAt(record, left))) {
    const committed = readFileAt(repository.git, commit, layout.session(id));
    if (committed === undefined || sameText(committed, text) || sameText(committed, observed ?? "")) continue;
    const { noticeCommitted } = await import("../../sessions/notice.js");
    await withScopeLock(scope, () => noticeCommitted(scope, id, committed), HOOK_WAIT_MS);
  }
}
