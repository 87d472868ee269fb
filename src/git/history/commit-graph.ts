export interface PathChange {
  path: string;
  /** The blob after the commit; undefined when the commit deleted the path. */
  blob: string | undefined;
  /** The blobs before the commit: none for a new file, several in a merge. */
  previous: string[];
}

export interface Commit {
  id: string;
  parents: string[];
  subject: string;
  changes: PathChange[];
}

/** A diff: from `base` to `commit`, or from the commit's first parent. */
export interface Span {
  commit: string;
  base?: string | undefined;
}

/** A part of history. Commits are in topological order, children first. */
export class CommitGraph {
  readonly commits: readonly Commit[];
  readonly #positions: Map<string, number>;

  constructor(commits: readonly Commit[]) {
    this.commits = commits;
    this.#positions = new Map(commits.map(({ id }, position) => [id, position]));
  }

  get(id: string): Commit | undefined {
    return this.commits[this.#positions.get(id) ?? -1];
  }

  /** The commits of this part that `tip` contains, oldest first. */
  ancestry(tip: string): Commit[] {
    const found = new Map<string, Commit>();
    for (const pending = [tip]; pending.length > 0; ) {
      const commit = this.get(pending.pop() ?? "");
      if (!commit || found.has(commit.id)) continue;
      found.set(commit.id, commit);
      pending.push(...commit.parents);
    }
    const position = ({ id }: Commit) => this.#positions.get(id) ?? 0;
    return [...found.values()].sort((a, b) => position(b) - position(a));
  }

  /** Where `tip` leaves this part: the commits just outside it, the one joined last coming last. */
  forks(tip: string): string[] {
    if (!this.get(tip)) return [tip];
    return [...new Set(this.ancestry(tip).flatMap(({ parents }) => parents.filter((parent) => !this.get(parent))))];
  }
}
