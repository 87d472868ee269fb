import type { CommitRange } from "../../git/history/commits.js";
import { isSessionId } from "../../model/naming.js";
import { DETACHED } from "../../model/session/marker.js";
import type { CommittedMemory } from "../../project/session-store.js";
import { listFolder } from "../../store/files.js";
import { isAt } from "../../store/journal.js";
import { pathWithin } from "../../store/paths.js";
import { compareTimes } from "../../text/time.js";
import type { Reading } from "../reading/reading.js";
import type { FileAtPlace } from "./tree.js";

/** The journal's version of each live session, after its file where that has changed since the journal saw it. */
export function journalCopies(reading: Reading, inTree: ReadonlySet<string>): FileAtPlace[] {
  const { scope, files, records, worktrees, here } = reading;
  const removed = removedOnDefault(reading, inTree);
  return records.flatMap((record) => {
    const path = scope.layout.session(record.id);
    if (removed.has(path)) return [];
    const home = worktrees.find(({ place }) => isAt(record, place))?.worktree;
    const isAtRest = home && !scope.store.isBeingRewritten(home);
    const file = isAtRest ? files.text(scope.store.rootOf(home), path) : undefined;
    const texts = file === undefined || file === record.observed ? [record.text] : [file, record.text];
    const reach = isAt(record, here) ? "here" : "unmerged";
    return texts.map(
      (text): FileAtPlace => ({ path, format: "session", text, reach, branch: record.branch ?? undefined }),
    );
  });
}

/** The live sessions that landed, and that a later commit deleted, before a command could close their records. */
function removedOnDefault({ scope, refs, records }: Reading, inTree: ReadonlySet<string>): Set<string> {
  const { layout, store } = scope;
  const absent = records.filter(({ id, floor, committed }) => floor && committed && !inTree.has(layout.session(id)));
  const floor = absent.sort((a, b) => compareTimes(a.openedAt, b.openedAt))[0]?.floor;
  const include = refs.defaultTips.map(({ tip }) => tip).filter((tip) => tip !== floor);
  if (!floor) return new Set();
  const paths = deletedPaths(store.committed, { include, exclude: [floor] });
  const deleted = absent.filter(({ id }) => paths.has(layout.session(id)));
  const onPurpose = deleted.filter((record) => include.some((tip) => store.wasDeletedByCommit(record, tip)));
  return new Set(onPurpose.map(({ id }) => layout.session(id)));
}

/** The memory files that any of these commits deletes. */
export function deletedPaths(committed: CommittedMemory, range: CommitRange): Set<string> {
  const deletions = committed.commits({ ...range, options: ["--diff-filter=D"] });
  return new Set(deletions.flatMap(({ changes }) => changes.map(({ path }) => path)));
}

/** Sessions that other worktrees have and the journal has not seen: written in a sandbox, or typed by hand. */
export function unjournaledCopies(
  { scope, files, worktrees, records }: Reading,
  inTree: ReadonlySet<string>,
): FileAtPlace[] {
  const { layout, journal, store, here } = scope;
  const unaccounted = worktrees
    .filter(({ worktree }) => store.rootOf(worktree) !== store.rootOf(here))
    .filter(({ place }) => !records.some((record) => record.state === "open" && isAt(record, place)));
  return unaccounted.flatMap(({ worktree: { root, branch }, place }) => {
    // The hook has named the session that a command there writes to, which saves listing a large folder.
    const opened = journal.opening(place)?.id;
    const names = opened ? [opened] : (files.attempt(() => listFolder(pathWithin(root, layout.dir)), true) ?? []);
    const unknown = names.filter((id) => !inTree.has(layout.session(id)) && isSessionId(id) && !journal.has(id));
    return unknown.flatMap((id): FileAtPlace[] => {
      const path = layout.session(id);
      const text = files.text(root, path, { quiet: true });
      // Any other session there came with the branch, and may have been removed from the default branch since.
      const named = /^(?:branch:|\|\s*\**Branch\**\s*\|)\s*["'`]?([^\s"'`|]+)/m.exec(text ?? "")?.[1];
      return named === (branch ?? DETACHED) ? [{ path, format: "session", text, reach: "unmerged", branch }] : [];
    });
  });
}
