import { posix } from "node:path";
import { CLOSED_FOLDER, isDurableFile, type Layout } from "../../model/layout.js";
import type { FileFormat, Reach } from "../../search/catalog/source-contents.js";
import { listFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { compareText } from "../../text/compare.js";
import type { FileVersion } from "../reading/file-reader.js";
import type { Reading } from "../reading/reading.js";
import { type ClosedSessions, closedSessions } from "./closed-sessions.js";

/** A version of one of our own files, and where it is. */
export interface FileAtPlace extends FileVersion {
  reach: Reach;
  branch?: string | undefined;
  remote?: true | undefined;
}

export interface MemoryFolder {
  copies: FileAtPlace[];
  /** For each shared file that both this branch and the default one changed: it at the fork, then each side's. */
  forks: FileVersion[][];
  /** The sessions that the journal still has, and that the default branch has deleted. */
  deleted?: string[];
  /** In a scope without git. They are not among `copies`. */
  closed?: ClosedSessions | undefined;
}

/**
 * The memory folder as it would be after merging the default branch. What landed since this branch began is known at
 * once, and what was removed there is gone here too.
 */
export async function treeCopies(reading: Reading): Promise<MemoryFolder> {
  const { layout, store } = reading.scope;
  const closed = closedSessions(reading);
  const copies = await workTreeCopies(reading, closed);
  const changes = store.committed.changesAhead(reading.refs);
  if (changes.length === 0) return { copies, forks: [], closed };

  const current = new Map(copies.map((copy) => [copy.path, copy]));
  const others: FileAtPlace[] = [];
  const forks: FileVersion[][] = [];
  for (const { path, before, after } of changes) {
    const format = formatOf(layout, path);
    const ours = current.get(path);
    if (!format || (after && ours?.blob === after)) continue;
    const theirs: FileAtPlace = { path, format, blob: after, reach: "ahead" };
    if (!after) {
      current.delete(path);
    } else if (ours?.blob === before && ours?.text === undefined) {
      current.set(path, theirs);
    } else if (ours) {
      others.push(theirs);
      if (before && format !== "session") forks.push([{ path, format, blob: before }, ours, theirs]);
    }
  }
  // In the index's order, so that this worktree shares a catalog with those that have merged already.
  const merged = [...current.values()].sort((a, b) => compareText(a.path, b.path));
  return { copies: [...merged, ...others], forks };
}

export function formatOf(layout: Layout, path: string): FileFormat | undefined {
  if (layout.sessionAt(path)) return "session";
  if (isDurableFile(layout, path)) return "durable";
  if (path === layout.folded) return "folded";
  if (path === layout.dailyLog?.(path.slice(-13, -3))) return "log";
  return path === layout.workstream(posix.basename(path, ".md")) ? "workstream" : undefined;
}

async function workTreeCopies(
  { scope, files, indexed }: Reading,
  closed: ClosedSessions | undefined,
): Promise<FileAtPlace[]> {
  const { layout } = scope;
  const root = scope.store.rootOf(scope.here);
  const namesIn = (folder: string) => files.attempt(() => listFolder(pathWithin(root, folder))) ?? [];
  const pathsBeside = (file: string) => namesIn(posix.dirname(file)).map((name) => `${posix.dirname(file)}/${name}`);
  const possible = [
    layout.durable,
    layout.folded,
    ...pathsBeside(`${layout.archiveFolder}/-`),
    ...pathsBeside(layout.workstream("")),
    ...layout.sessionPaths((folder) => (closed && folder === CLOSED_FOLDER ? [] : namesIn(folder))),
    ...(closed?.unreadable ?? []),
  ];
  const listed = await indexed;
  for (const path of possible) if (!listed.has(path)) listed.set(path, undefined);

  const copies: FileAtPlace[] = [];
  listed.forEach((blob, path) => {
    const format = formatOf(layout, path);
    if (!format) return;
    const text = blob ? undefined : files.text(root, path);
    if (blob || text !== undefined) copies.push({ path, format, blob, text, reach: "here" });
  });
  return copies;
}
