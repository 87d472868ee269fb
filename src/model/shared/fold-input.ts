import { posix } from "node:path";
import { compareText } from "../../text/compare.js";
import type { ObjectFormat } from "../../text/hash.js";
import { archiveNumber, isArchive, type Layout } from "../layout.js";
import type { Session } from "../session/session.js";
import type { FoldRecord } from "./fold-record.js";

/** Shared memory as it is before a fold. */
export interface SharedFiles {
  layout: Layout;
  read(path: string): string | undefined;
  /** The paths of the files in a folder. */
  list(folder: string): string[];
}

export interface FoldInput extends SharedFiles {
  /** Those that the record has sealed may be left out. */
  sessions: readonly Session[];
  /** Ids that `forget` has purged. */
  forgotten: ReadonlySet<string>;
  /** The fold record, if the caller has read it. */
  record?: FoldRecord | undefined;
  /** The hash of the repository's object ids. Default: SHA-1. */
  objectFormat?: ObjectFormat | undefined;
  /** For tests: the size past which MEMORY.md is archived. Default: `MOST_DURABLE_BYTES`. */
  mostDurableBytes?: number | undefined;
  /** For tests: parses every shared entry, where a search would do. The plan is the same. */
  isExhaustive?: boolean | undefined;
}

/** The same files, after these changes. */
export function withChanges<T extends SharedFiles>(shared: T, changes: ReadonlyMap<string, string>): T {
  const changedIn = (folder: string) => [...changes.keys()].filter((path) => posix.dirname(path) === folder);
  return {
    ...shared,
    read: (path: string) => changes.get(path) ?? shared.read(path),
    list: (folder: string) => [...new Set([...shared.list(folder), ...changedIn(folder)])],
  };
}

/** The archive files, oldest first, and then MEMORY.md. */
export function durablePaths({ layout, list }: Omit<SharedFiles, "read">): string[] {
  const archives = list(layout.archiveFolder).filter((path) => isArchive(layout, path));
  return [...archives.sort((a, b) => archiveNumber(a) - archiveNumber(b) || compareText(a, b)), layout.durable];
}

export function durableTexts(shared: SharedFiles): Map<string, string> {
  return new Map(durablePaths(shared).map((path) => [path, shared.read(path) ?? ""]));
}
