import { INDEX_REVISION, readVersions } from "../git/objects.js";
import { gitIn } from "../git/run.js";
import { sameText } from "../markdown/lines.js";
import type { Checkout, Locked } from "../project/scope.js";
import { memoryFile, readSessionFile, writeMemoryFile } from "../project/session-files.js";
import { decodeText } from "../store/files.js";
import type { SessionRecord } from "../store/journal.js";
import { removeFile } from "../store/writes.js";

/**
 * Takes a session's uncommitted changes out of a worktree, where they would ride along to another branch. Only a file
 * that the journal has seen as it is gets touched, and the index never is. Returns whether staged changes prevent it.
 */
export function park(scope: Locked, worktree: Checkout, record: SessionRecord): { isStaged: boolean } {
  const path = scope.layout.session(record.id);
  const text = readSessionFile(scope, record.id, worktree);
  if (text === undefined || text !== record.observed) return { isStaged: false };
  const git = gitIn(worktree.root, scope.env.variables);
  const at = readVersions(git, [INDEX_REVISION, "HEAD"], [path]);
  const committed = at("HEAD", path);
  if (at(INDEX_REVISION, path) !== committed) return { isStaged: true };
  if (sameText(text, committed)) return { isStaged: false };

  const restored =
    committed === undefined ? undefined : decodeText(git.bytes(["cat-file", "--filters", `HEAD:${path}`]), path);
  scope.journal.save({ ...record, parked: true, committed: false });
  if (restored !== undefined) writeMemoryFile(scope, path, restored, worktree);
  else scope.apply(() => removeFile(memoryFile(scope, path, worktree), worktree.root));
  return { isStaged: false };
}
