import { Errors, type PromiseFsClient, readBlob, readCommit, readTree, type TreeEntry } from "isomorphic-git";
import type { TreeChange, TreeFile } from "../trees.js";
import { readOnlyFs } from "./read-only-fs.js";
import type { CommitHeader } from "./reader.js";

export interface StoredCommit extends CommitHeader {
  tree: string;
  subject: string;
}

type TreeItem = Pick<TreeEntry, "oid" | "type" | "mode">;

/** A walk down a branch asks for each tree twice: as a commit's, then as its child's parent's. */
const TREES_KEPT = 64;

/** Git objects through isomorphic-git. Only reads: its writes are not safe beside git's. */
export class ObjectStore {
  /** What every call of isomorphic-git takes. It reads a linked worktree only when given the common dir. */
  readonly place: { fs: PromiseFsClient; gitdir: string; cache: object };
  readonly #commits = new Map<string, StoredCommit | undefined>();
  readonly #trees = new Map<string, Map<string, TreeItem>>();

  constructor(commonDir: string) {
    this.place = { fs: readOnlyFs(), gitdir: commonDir, cache: {} };
  }

  /** A tag gives the commit that it points to. */
  async commit(oid: string): Promise<StoredCommit | undefined> {
    if (!this.#commits.has(oid)) this.#commits.set(oid, await unlessAbsent(() => this.#readCommit(oid)));
    return this.#commits.get(oid);
  }

  async blob(oid: string): Promise<Buffer | undefined> {
    const found = await unlessAbsent(() => readBlob({ ...this.place, oid }));
    return found && Buffer.from(found.blob);
  }

  /** What a commit has at a path. The empty path is its whole tree. */
  async entryAt(commit: string | undefined, path: string): Promise<TreeItem | undefined> {
    const tree = commit && (await this.commit(commit))?.tree;
    let entry: TreeItem | undefined = tree ? { oid: tree, type: "tree", mode: "040000" } : undefined;
    for (const name of path.split("/").filter(Boolean)) entry = (await this.#children(entry)).get(name);
    return entry;
  }

  async filesIn(commit: string, folders: readonly string[]): Promise<Map<string, TreeFile>> {
    const files = new Map<string, TreeFile>();
    for (const folder of folders) {
      for (const [name, entry] of await this.#children(await this.entryAt(commit, folder))) {
        const file = asFile(entry);
        if (file) files.set(folder ? `${folder}/${name}` : name, file);
      }
    }
    return files;
  }

  async diff(from: string | undefined, to: string, folder = ""): Promise<TreeChange[]> {
    const changes: TreeChange[] = [];
    await this.#compare(await this.entryAt(from, folder), await this.entryAt(to, folder), folder, changes);
    return changes.sort((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)));
  }

  async #compare(
    old: TreeItem | undefined,
    next: TreeItem | undefined,
    path: string,
    changes: TreeChange[],
  ): Promise<void> {
    const [before, after] = [asFile(old), asFile(next)];
    if (before || after) changes.push({ path, before, after });
    if (old?.oid === next?.oid) return;
    const [oldChildren, newChildren] = [await this.#children(old), await this.#children(next)];
    for (const name of new Set([...oldChildren.keys(), ...newChildren.keys()])) {
      const [a, b] = [oldChildren.get(name), newChildren.get(name)];
      if (a?.oid !== b?.oid || a?.mode !== b?.mode) await this.#compare(a, b, path ? `${path}/${name}` : name, changes);
    }
  }

  async #children(entry: TreeItem | undefined): Promise<Map<string, TreeItem>> {
    if (entry?.type !== "tree") return new Map();
    const known = this.#trees.get(entry.oid);
    if (known) return known;
    const { tree } = await readTree({ ...this.place, oid: entry.oid });
    const children = new Map(tree.map((child) => [child.path, child]));
    if (this.#trees.size === TREES_KEPT) this.#trees.clear();
    this.#trees.set(entry.oid, children);
    return children;
  }

  async #readCommit(name: string): Promise<StoredCommit> {
    const { oid: id, commit } = await readCommit({ ...this.place, oid: name });
    const { tree, parent: parents, author, committer, message } = commit;
    const subject = (message.split("\n\n")[0] ?? "").trim().replaceAll("\n", " ");
    const times = { authoredAt: author.timestamp, committedAt: committer.timestamp };
    return { id, tree, parents, author: author.name, subject, message: message.trim(), ...times };
  }
}

function asFile(entry: TreeItem | undefined): TreeFile | undefined {
  return entry && entry.type !== "tree" ? { blob: entry.oid, regular: entry.mode.startsWith("100") } : undefined;
}

export async function unlessAbsent<T>(read: () => Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    const absent = [Errors.NotFoundError, Errors.ObjectTypeError, Errors.AmbiguousError];
    if (absent.some((kind) => error instanceof kind)) return undefined;
    throw error;
  }
}
