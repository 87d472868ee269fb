import type { Commit } from "../../git/history/commit-graph.js";
import { readCommits, WITH_MERGES } from "../../git/history/commits.js";
import type { RefUpdate } from "../../git/push.js";
import { rememberedDefaultBranch } from "../../project/places.js";
import type { RepositoryScope } from "../../project/scope.js";

export interface PushContents {
  /** The commits that are new to the remote and change memory, with those changes only. */
  outgoing: Commit[];
  /** Whether the pushed branches may change this path beyond the default branch, in this push or an earlier one. */
  touches(path: string): boolean;
}

// Past this many commits, as on a first push, listing every file that they change would cost more than it saves.
const MOST_COMMITS = 500;

/** One call to git, unless the pushed branches hold memory that the default branch lacks. */
export function readPush(scope: RepositoryScope, remote: string, updates: RefUpdate[]): PushContents {
  const { repository, layout } = scope;
  const include = updates.map(({ commit }) => commit);
  // A URL has no remote-tracking branches of its own.
  const isUrl = /[:\\]|^[./]/.test(remote);
  const defaultBranch = isUrl ? undefined : rememberedDefaultBranch(scope);
  const beyondDefault = readCommits(repository.git, {
    include,
    exclude: defaultBranch ? [`refs/remotes/${remote}/${defaultBranch}`] : [],
    options: [WITH_MERGES, `--max-count=${MOST_COMMITS}`],
    anyOrder: true,
  });
  const isWhole = beyondDefault.length < MOST_COMMITS;
  const paths = new Set(beyondDefault.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const touches = (path: string) => !isWhole || paths.has(path);
  if (isWhole && ![...paths].some(layout.contains)) return { outgoing: [], touches };

  const outgoing = readCommits(repository.git, {
    include,
    exclude: updates.flatMap(({ remoteCommit }) => remoteCommit ?? []),
    path: layout.dir,
    options: [WITH_MERGES, "--not", isUrl ? "--remotes" : `--remotes=${remote}`, "--not"],
  });
  return { outgoing: outgoing.filter(({ changes }) => changes.length > 0), touches };
}
