import type { Commit, Span } from "../../git/history/commit-graph.js";
import { readCommits } from "../../git/history/commits.js";
import { notesTip, readNotes } from "../../git/history/notes.js";
import { readPatches } from "../../git/history/patch-ids.js";
import { isShallow, shallowCommits } from "../../git/shallow.js";
import { namesSession } from "../../model/session/commit-message.js";
import { readNote } from "../../model/session/note.js";
import type { RepositoryScope } from "../../project/scope.js";
import { CacheTable } from "../../store/cache.js";
import { shortHash } from "../../text/hash.js";

// Without notes, the files tie a commit to a session in two ways: it adds the session's file, as a squash does, or
// the session's marker lists its patch id.

/** Keeps one diff's output small. */
const PATCHES_AT_ONCE = 500;

/** The sessions whose files a commit adds, or which it says that it finalizes or rescues. */
export function sessionsDeliveredBy({ layout }: RepositoryScope, { changes, subject }: Commit): string[] {
  return changes.flatMap(({ path, blob, previous }) => {
    const id = layout.sessionAt(path);
    return id && blob && (previous.length === 0 || namesSession(subject, id)) ? [id] : [];
  });
}

/** The commits that change memory, less those at the edge of a shallow clone. */
export function memoryCommits(
  { repository, layout }: RepositoryScope,
  include: string[],
  options: string[] = [],
): Commit[] {
  const cut = shallowCommits(repository.commonDir);
  return readCommits(repository.git, { include, path: layout.dir, options }).filter(({ id }) => !cut.has(id));
}

/** By commit. One that changes only memory is left out. */
export function patchesOf({ repository, layout }: RepositoryScope, commits: readonly Span[]): Map<string, string> {
  const cut = shallowCommits(repository.commonDir);
  const spans = [...new Map(commits.map((span) => [span.commit, span])).values()].filter(
    ({ commit }) => !cut.has(commit),
  );
  const patches = new Map<string, string>();
  for (let start = 0; start < spans.length; start += PATCHES_AT_ONCE) {
    const batch = spans.slice(start, start + PATCHES_AT_ONCE);
    for (const [index, patch] of readPatches(repository.git, batch, layout.dir).entries()) {
      if (patch) patches.set(batch[index]?.commit ?? "", patch.id);
    }
  }
  return patches;
}

/** What ties a commit to sessions. */
export interface CommitLinks {
  commit: string;
  /** The sessions that its note names. */
  noted: string[];
  /** Those whose files it brings. */
  delivered: string[];
  patch: string | undefined;
}

/** Only a note can change, so the answer is kept until one does. `withMerges` counts what a merge brings as its own. */
export function linksOf(scope: RepositoryScope, commits: string[], withMerges: boolean): CommitLinks[] {
  const { repository, cache, layout } = scope;
  const tip = notesTip(repository.git);
  const known = new CacheTable<CommitLinks[]>(isShallow(repository) ? undefined : cache, "commit-links");
  const key = shortHash([tip, withMerges, layout.dir, commits].join(" "), 20);
  const stored = known.get(key);
  if (stored) return stored;
  const notes = readNotes(repository.git, tip, commits);
  const patches = patchesOf(
    scope,
    commits.map((commit) => ({ commit })),
  );
  const options = ["--no-walk", ...(withMerges ? ["--diff-merges=first-parent"] : [])];
  const delivering = new Map(
    memoryCommits(scope, commits, options).map((commit) => [commit.id, sessionsDeliveredBy(scope, commit)]),
  );
  const links = commits.map((commit) => ({
    commit,
    noted: readNote(notes.get(commit)?.text).flatMap(({ id, abandoned }) => (abandoned ? [] : id)),
    delivered: delivering.get(commit) ?? [],
    patch: patches.get(commit),
  }));
  known.set(key, links);
  known.save();
  return links;
}
