import type { Commit, PathChange } from "../git/commit-graph.js";
import type { Layout } from "../model/layout.js";

/**
 * Whether one of these commits deletes a session's file on purpose.
 *
 * `git add -A` commits an open session along with an attempt, and reverting the attempt then deletes the file. That is
 * no decision about the memory, and the failed attempt is often the very lesson.
 */
export function deletesOnPurpose(
  read: (blobs: string[]) => Map<string, string>,
  commits: readonly Commit[],
  id: string,
  layout: Layout,
): boolean {
  const path = layout.session(id);
  const touching = commits.filter(({ changes }) => changes.some((change) => change.path === path));
  const deletes = ({ changes }: Commit) => changes.some((change) => change.path === path && !change.blob);
  const committedAlong = touching.filter((commit) => !deletes(commit)).flatMap(({ changes }) => changes);
  const undoesCode = ({ path, blob }: PathChange) =>
    !layout.contains(path) && committedAlong.some((earlier) => earlier.path === path && earlier.previous[0] === blob);
  const isRevert = ({ subject, changes }: Commit) => REVERT_OF_USERS_COMMIT.test(subject) || changes.some(undoesCode);
  const wasOpen = ({ changes }: Commit) => {
    const deleted = read(changes.find((change) => change.path === path)?.previous ?? []);
    return [...deleted.values()].some((text) => /^state: *["']?open\b/m.test(text));
  };
  return touching.some((commit) => deletes(commit) && !(isRevert(commit) && wasOpen(commit)));
}

const REVERT_OF_USERS_COMMIT = /^revert\b(?!.*docs\(sessions\))/i;
