import { localBranch } from "../git/refs.js";
import { placeOf } from "../project/places.js";
import type { Scope } from "../project/scope.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { count } from "../text/display.js";
import { shellWord } from "../text/shell.js";
import { isHere } from "./choose.js";

// The hooks' quick paths use this file, so it imports no parser.

/** Warns of each open session that stayed on another branch of this worktree while its work may have come to `branch`. */
export function leftBehindWarnings(scope: Scope, branch: string | undefined): string[] {
  const { journal, store, layout, here } = scope;
  const place = placeOf(scope);
  if (branch === undefined) return [];
  const isLeftBehind = (record: SessionRecord) => {
    if (record.parked) return record.workMovedTo?.includes(branch);
    // Where no hook ran, or a stash brought it, the file itself has come along.
    const isInThisWorktree = branch === here.branch && record.worktree === place.worktree;
    return isInThisWorktree && store.hasUncommittedFile(layout.session(record.id));
  };
  const open = journal
    .live()
    .filter((record) => record.state === "open" && record.entries > 0 && record.branch !== branch);
  return open.filter(isLeftBehind).map(({ id, entries, branch: home }) => {
    // Two branches that share a session would conflict over its file.
    const isCommittedThere =
      store.committedText(layout.session(id), localBranch(store.refs(), home)?.tip) !== undefined;
    const remedy = isCommittedThere
      ? `\`git memnyx finalize --session ${shellWord(id)}\` commits it there.`
      : `If it belongs here, run \`git memnyx start --resume ${shellWord(id)}\`, then \`git memnyx finalize --session ${shellWord(id)}\`.`;
    return `${id} (${count(entries, "entry", "entries")}) was left open on ${home ?? "a detached HEAD"}, and its work may be on ${branch}. ${remedy}`;
  });
}

/** Names each open session whose file jj or GitButler has taken out of the work tree, with the work that it was part of. */
export function inOtherChanges(scope: Scope): string[] {
  const away = scope.journal.live().filter((record) => isAt(record, placeOf(scope)) && !isHere(scope, record));
  return away
    .filter(({ state, entries }) => state === "open" && entries > 0)
    .map(
      ({ id }) =>
        `${id} is open in other work. Go back to that with ${scope.here.managedBy}, or bring it here with \`git memnyx start --resume ${shellWord(id)}\`.`,
    );
}
