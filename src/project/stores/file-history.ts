import { attempt } from "../../errors.js";
import { readCommits } from "../../git/history/commits.js";
import { readBlobs, readFileAt, readVersions } from "../../git/objects.js";
import { fields } from "../../git/run.js";
import { sameText } from "../../markdown/lines.js";
import { readText } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { deletesOnPurpose } from "../deletions.js";
import type { Checkout, RepositoryScope } from "../scope.js";
import type { FileHistory, ScopeWithoutStore } from "../session-store.js";

/** Older stashes are taken for forgotten. */
const STASHES_SEARCHED = 20;

export const NO_HISTORY: FileHistory = {
  isShared: false,
  hasUncommittedFile: () => false,
  mayHaveNewFiles: () => false,
  committedText: () => undefined,
  isBeingRewritten: () => false,
  wasDeletedByCommit: () => false,
  isStashed: () => false,
};

export function historyInGit({ repository, layout, journal }: ScopeWithoutStore<RepositoryScope>): FileHistory {
  const { git } = repository;
  // Without a journal, the file is the only copy there is.
  const isBeingRewritten = ({ operation }: Checkout) => operation !== undefined && !journal.readOnly;
  return {
    isShared: true,
    committedText: (path, commit) => readFileAt(git, commit, path),
    hasUncommittedFile(path) {
      const text = attempt(() => readText(pathWithin(repository.root, path))).value;
      return Boolean(text) && !sameText(text, readFileAt(git, repository.head, path));
    },
    isBeingRewritten,
    mayHaveNewFiles: (checkout) => !isBeingRewritten(checkout),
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
