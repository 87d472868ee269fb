import ignore from "ignore";
import type { HistoryReader } from "../../git/reader/reader.js";
import type { TreeChange, TreeFile } from "../../git/trees.js";
import { foldersAround } from "../../search/path-match.js";
import { onceEach, onceOnly } from "../../text/once.js";
import { type Code, type CodeFile, codeFile, NO_TRAIL, type Trail } from "./code.js";
import { textOfBlob } from "./git-trail.js";
import { newNameAmong, pairRenames } from "./renames.js";

/** A commit's code, which need not be checked out, and can be read without git. */
export interface CommitCode extends Code {
  /** Those of the files that can be read, for the cost of one call. */
  readAll(paths: readonly string[]): Promise<CodeFile[]>;
}

const MOST_FILES_PAIRED = 300;

/** The code before and after a change. What is not where it was cited is looked for in the files that it touches. */
export async function codeAround(
  reader: HistoryReader,
  head: string,
  changes: readonly TreeChange[],
): Promise<{ before: CommitCode; after: CommitCode }> {
  const atHead = await filesOf(reader, head);
  const atFork = new Map(atHead);
  for (const { path, before } of changes) {
    if (before) atFork.set(path, before);
    else atFork.delete(path);
  }
  const blobs = new Map<string, Buffer>();
  const changed = changes.map(({ path }) => path);
  const trail: Trail = {
    ...NO_TRAIL,
    filesWith: () => changed,
    changedWith: () => changed,
    async earlierText(blob) {
      const path = changes.find((change) => change.before?.blob.startsWith(blob))?.path;
      return path === undefined ? reader.git && textOfBlob(reader.git, blob) : (await before.read(path))?.text;
    },
  };
  const before = await codeOf(reader, atFork, blobs, trail);
  const after = await codeOf(reader, atHead, blobs, { ...trail, renamed: (path) => newNameAmong(renames(), path) });
  const deleted = await before.readAll(changed.filter((path) => !atHead.has(path)).slice(0, MOST_FILES_PAIRED));
  const added =
    deleted.length > 0
      ? await after.readAll(changed.filter((path) => !atFork.has(path)).slice(0, MOST_FILES_PAIRED))
      : [];
  const renames = onceOnly(() => pairRenames(deleted, added));
  return { before, after };
}

/** The code where a branch began. What is not where it was cited is looked for in the files that the branch changes. */
export async function codeAtFork(reader: HistoryReader, fork: string, changed: string[], later: Trail): Promise<Code> {
  const trail = { ...later, filesWith: () => changed, changedWith: () => changed };
  return codeOf(reader, await filesOf(reader, fork), new Map(), trail);
}

async function filesOf(reader: HistoryReader, commit: string): Promise<Map<string, TreeFile>> {
  return new Map(
    (await reader.diff(undefined, commit)).flatMap(({ path, after }) => (after ? [[path, after] as const] : [])),
  );
}

async function codeOf(
  reader: HistoryReader,
  files: ReadonlyMap<string, TreeFile>,
  blobs: Map<string, Buffer>,
  trail: Trail,
): Promise<CommitCode> {
  const paths = [...files.keys()];
  const blobOf = (path: string) => (files.get(path)?.regular && files.get(path)?.blob) || "";
  const fileAt = onceEach((path) => codeFile(path, blobs.get(blobOf(path))));
  async function readAll(wanted: readonly string[]): Promise<CodeFile[]> {
    const unread = wanted.map(blobOf).filter((blob) => blob && !blobs.has(blob));
    for (const [blob, bytes] of unread.length > 0 ? await reader.readBlobs(unread) : []) blobs.set(blob, bytes);
    return wanted.flatMap((path) => fileAt(path) ?? []);
  }
  const ignoreFiles = paths
    .filter((path) => /(^|\/)\.gitignore$/.test(path) && blobOf(path))
    .sort((a, b) => b.length - a.length);
  await readAll(ignoreFiles);
  // A partial clone may lack the file, which could then ignore anything.
  const rulesIn = onceEach((file) =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(fileAt(file)?.text ?? "*"),
  );

  /** The deepest .gitignore that says anything about a path decides. */
  function isIgnored(path: string): boolean {
    for (const file of ignoreFiles) {
      const folder = file.replace(/\.gitignore$/, "");
      if (!path.startsWith(folder)) continue;
      const { ignored, unignored } = rulesIn(file).test(path.slice(folder.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  const folders = onceOnly(() => new Set(paths.flatMap(foldersAround)));
  return {
    has: (path) => files.has(path) || folders().has(path.replace(/\/$/, "")),
    trackedFiles: () => paths,
    leftOut: () => [],
    ignored: (given) => given.filter(isIgnored),
    read: async (path) => (await readAll([path]))[0],
    readAll,
    trail: { ...trail, filesWithBlob: (blob) => paths.filter((path) => blobOf(path).startsWith(blob)) },
  };
}
