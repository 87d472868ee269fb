import type { Commit, PathChange } from "../git/history/commit-graph.js";
import type { Layout } from "../model/layout.js";
import { stateNamedIn } from "../model/session/marker.js";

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

  const wasOpen = ({ changes }: Commit) => {
    const deleted = read(changes.find((change) => change.path === path)?.previous ?? []);
    return [...deleted.values()].some((text) => stateNamedIn(text) === "open");
  };
  return touching.some((commit) => deletes(commit) && !(revertsWork(commit, touching, id, layout) && wasOpen(commit)));
}

/**
 * Whether a commit that deletes a session's file undoes that session's work, as housekeeping does not. `touching` are
 * the commits that touch the file, each with all that it changes.
 */
export function revertsWork(
  { subject, changes }: Commit,
  touching: readonly Commit[],
  id: string,
  layout: Layout,
): boolean {
  const file = layout.session(id);
  const writes = touching.filter((commit) => commit.changes.some(({ path, blob }) => path === file && blob));
  const committedAlong = writes.flatMap((commit) => commit.changes);
  const undoesCode = ({ path, blob }: PathChange) =>
    !layout.contains(path) && committedAlong.some((earlier) => earlier.path === path && earlier.previous[0] === blob);
  return REVERT_OF_USERS_COMMIT.test(subject) || changes.some(undoesCode);
}

const REVERT_OF_USERS_COMMIT = /^revert\b(?!.*docs\(sessions\))/i;
