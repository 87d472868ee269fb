import { tally } from "../../text/groups.js";
import type { StoredCommit } from "./object-store.js";

export interface Walk {
  /** What `head` has and `base` lacks, children first. */
  commits: StoredCommit[];
  /** The newest commit that both have. */
  mergeBase: string | undefined;
}

/** Commits are taken by date, and a wrong clock can date a parent after its child. This much is allowed for. */
const CLOCK_SKEW_SECONDS = 24 * 3600;

/**
 * `git rev-list base..head` and `git merge-base` in one pass, which ends soon after the two sides meet.
 * isomorphic-git's own log cannot leave a side out, and would read the whole history.
 */
export async function walk(
  base: string,
  head: string,
  load: (id: string) => Promise<StoredCommit | undefined>,
  cut: ReadonlySet<string>,
): Promise<Walk> {
  const seen = new Map<string, StoredCommit>();
  const inBase = new Set<string>();
  const queue: StoredCommit[] = [];
  const parentsOf = (id: string) => (cut.has(id) ? [] : (seen.get(id)?.parents ?? []));
  const enqueue = async (id: string) => {
    const commit = seen.has(id) ? undefined : await load(id);
    if (!commit) return;
    seen.set(id, commit);
    queue.splice(queue.findLastIndex(({ committedAt }) => committedAt < commit.committedAt) + 1, 0, commit);
  };

  spread([base], inBase, parentsOf);
  await enqueue(base);
  await enqueue(head);
  let oldestOwn = Number.POSITIVE_INFINITY;
  const isDone = () =>
    queue.every(({ id, committedAt }) => inBase.has(id) && committedAt < oldestOwn - CLOCK_SKEW_SECONDS);
  while (!isDone()) {
    const { id, committedAt } = queue.pop() as StoredCommit;
    if (inBase.has(id)) spread(parentsOf(id), inBase, parentsOf);
    else oldestOwn = Math.min(oldestOwn, committedAt);
    for (const parent of parentsOf(id)) await enqueue(parent);
  }

  const own = [...seen.values()].filter(({ id }) => !inBase.has(id));
  const shared = [head, ...own.flatMap(({ id }) => parentsOf(id))].filter((id) => inBase.has(id));
  const older = spread(shared.flatMap(parentsOf), new Set(), parentsOf);
  const newest = shared
    .flatMap((id) => (older.has(id) ? [] : (seen.get(id) ?? [])))
    .sort((a, b) => b.committedAt - a.committedAt);
  return { commits: childrenFirst(own), mergeBase: newest[0]?.id };
}

/** Adds these commits, and their ancestors as far as they are known, to a set. */
function spread(from: readonly string[], marked: Set<string>, parentsOf: (id: string) => string[]): Set<string> {
  for (const pending = [...from]; pending.length > 0; ) {
    const id = pending.pop() ?? "";
    if (marked.has(id)) continue;
    marked.add(id);
    pending.push(...parentsOf(id));
  }
  return marked;
}

function childrenFirst(commits: readonly StoredCommit[]): StoredCommit[] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const children = tally(commits.flatMap(({ parents }) => parents));
  const ordered = commits.filter(({ id }) => !children.has(id));
  // The list grows as it is read: a commit joins once all of its children have.
  for (const { parents } of ordered) {
    for (const parent of parents) {
      children.set(parent, (children.get(parent) ?? 0) - 1);
      const commit = byId.get(parent);
      if (commit && children.get(parent) === 0) ordered.push(commit);
    }
  }
  return ordered;
}
