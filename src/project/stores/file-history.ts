import { readCommits } from "../../git/history/commits.js";
import { readBlobs, readFileAt, readVersions } from "../../git/objects.js";
import { fields } from "../../git/run.js";
import { deletesOnPurpose } from "../deletions.js";
import type { RepositoryScope } from "../scope.js";
import type { FileHistory, ScopeWithoutStore } from "../session-store.js";

/** Older stashes are taken for forgotten. */
const STASHES_SEARCHED = 20;

export const NO_HISTORY: FileHistory = {
  carrier: undefined,
  committedText: () => undefined,
  isBeingRewritten: () => false,
  wasDeletedByCommit: () => false,
  isStashed: () => false,
};

export function historyInGit({ repository, layout, journal }: ScopeWithoutStore<RepositoryScope>): FileHistory {
  const { git } = repository;
  return {
    carrier: repository,
    committedText: (path, commit) => readFileAt(git, commit, path),
    // Without a journal, the file is the only copy there is.
    isBeingRewritten: ({ operation }) => operation !== undefined && !journal.readOnly,
    wasDeletedByCommit({ id, floor, observed }, tip) {
      if (!tip || observed === null) return false;
      const path = layout.session(id);
      const commits = readCommits(git, {
        include: [tip],
        exclude: floor ? [floor] : [],
        path,
        options: ["--full-diff"],
      });
      const latest = commits.flatMap(({ changes }) => changes).find((change) => change.path === path);
      return (
        latest !== undefined &&
        latest.blob === undefined &&
        deletesOnPurpose((blobs) => readBlobs(git, blobs), commits, id, layout)
      );
    },
    isStashed(path) {
      const stashes = fields(git.ask(["log", "-g", `-${STASHES_SEARCHED}`, "--format=%H", "refs/stash", "--"]));
      // A stash's first parent is the commit that it was made on, and its third has the untracked files.
      const at = readVersions(
        git,
        stashes.flatMap((stash) => [stash, `${stash}^1`, `${stash}^3`]),
        [path],
      );
      return stashes.some(
        (stash) => at(`${stash}^3`, path) !== undefined || at(stash, path) !== at(`${stash}^1`, path),
      );
    },
  };
}
