import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { randomHex } from "../env.js";
import { systemCode } from "../errors.js";
import { isFolder, listFolder, requireReadable, unlessMissing } from "./files.js";
import { isInside } from "./paths.js";
import { deleteFile, renamePath } from "./retry.js";

interface FileOptions {
  mode?: number;
  /** Flushes to disk before the rename. For anything that we acknowledge. */
  durable?: boolean;
  /** Where the temporary file goes, so that a crash leaves none in the work tree. */
  scratchDir?: string;
}

/** All at once, or a function that gives it in pieces. */
type Content = string | Uint8Array | (() => Iterable<string>);

/** Readers see the old file or the new one, never a part. */
export function writeAtomically(path: string, content: Content, options: FileOptions = {}): void {
  if (typeof content === "string") requireReadable(path, content);
  const folder = options.scratchDir ?? dirname(path);
  makeFolder(folder);
  const temporary = join(folder, `.${basename(path)}.${randomHex(8)}.tmp`);
  const mode = options.mode ?? unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.mode;
  try {
    // A private file must not be open to others even for a moment.
    const descriptor = openSync(temporary, "wx", mode === undefined ? undefined : mode & 0o777);
    try {
      for (const piece of typeof content === "function" ? content() : [content]) writeFileSync(descriptor, piece);
      if (options.durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (mode !== undefined) chmodSync(temporary, mode & 0o777);
    makeFolder(dirname(path));
    renamePath(temporary, path);
  } catch (error) {
    deleteFile(temporary);
    if (systemCode(error) !== "EXDEV" || !options.scratchDir) throw error;
    writeAtomically(path, content, { ...options, scratchDir: undefined });
  }
}

/** With its parents. On a read-only mount, a recursive `mkdirSync` would report a missing folder and hide the cause. */
export function makeFolder(path: string): void {
  if (isFolder(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (!isFolder(path)) throw error;
  }
}

/** For work on files that we can do without. Undefined when the system refuses it. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/** For hints: a clone that cannot be written to only runs slower. Says whether the file was written. */
export function writeIfPossible(path: string, content: string): boolean {
  const write = () => {
    writeAtomically(path, content);
    return true;
  };
  return ifPossible(write) ?? false;
}

/** Of several processes that create a file at once, one wins. Where it cannot be written, none does. */
export function createOnce(path: string, content: string): void {
  const temporary = `${path}.${randomHex(8)}.tmp`;
  ifPossible(() => {
    writeFileSync(temporary, content);
    linkSync(temporary, path);
  });
  if (existsSync(temporary)) deleteFile(temporary);
}

/** Removes a file, then the folders that this leaves empty, up to but not including `root`. */
export function removeFile(path: string, root: string): void {
  deleteFile(path);
  for (let folder = dirname(path); folder !== root && isInside(root, folder); folder = dirname(folder)) {
    if (!isFolder(folder) || listFolder(folder).length > 0) return;
    // Git ignores an empty folder, so one that is in use may stay.
    ifPossible(() => rmdirSync(folder));
  }
}
