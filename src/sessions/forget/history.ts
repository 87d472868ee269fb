import { readBlobs, readVersions } from "../../git/objects.js";
import { displayName } from "../../git/refs.js";
import { stampFor } from "../../model/naming.js";
import type { RepositoryScope } from "../../project/scope.js";
import type { Purge } from "./copies.js";

export interface CommitWithEntry {
  commit: string;
  path: string;
}

// Every ref, every worktree's HEAD, and what only a reflog still reaches. A stash is a merge.
const EVERYWHERE = ["--exclude=refs/notes/*", "--all", "--reflog", "--diff-merges=combined"];

/**
 * The commits that wrote a version of a file with the entry in it, newest first. Of a shared file, which has a version
 * for every fold, only those that brought the entry in.
 */
export function commitsHolding(
  scope: RepositoryScope,
  id: string,
  knownPaths: readonly string[],
  purge: Purge,
): CommitWithEntry[] {
  const {
    layout,
    store,
    repository: { git, head },
  } = scope;
  if (!head) return [];
  const search = (path: string, ...options: string[]) =>
    store.committed
      .commits({ include: [head], path, options: [...EVERYWHERE, ...options] })
      .flatMap(({ id: commit, changes }) =>
        changes.flatMap(({ path, blob }) => (blob ? [{ commit, path, blob }] : [])),
      );

  const stamped = search(layout.dir, `-S${stampFor(id)}`);
  const isStamped = (path: string) => stamped.some((version) => version.path === path);
  const paths = new Set([...stamped.map(({ path }) => path), ...knownPaths]);
  const versions = [...paths].flatMap((path) =>
    isStamped(path) && !layout.sessionAt(path) ? stamped.filter((version) => version.path === path) : search(path),
  );
  const texts = readBlobs(
    git,
    versions.map(({ blob }) => blob),
  );
  return versions
    .filter(({ path, blob }) => purge(texts.get(blob) ?? "", path))
    .map(({ commit, path }) => ({ commit, path }));
}

/** The branches, here and on remotes, whose tip holds the entry in one of these files. */
export function branchesHolding(scope: RepositoryScope, paths: readonly string[], purge: Purge): string[] {
  const { branches } = scope.store.refs();
  const tips = branches.map(({ tip }) => tip);
  const at = readVersions(scope.repository.git, tips, paths);
  return branches.filter(({ tip }) => paths.some((path) => purge(at(tip, path) ?? "", path))).map(displayName);
}
