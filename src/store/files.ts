import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readdir,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { attempt, MemnyxError, systemCode } from "../errors.js";
import { plainText } from "../markdown/lines.js";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

export function isTooLarge(text: string): boolean {
  return text.length > MAX_FILE_BYTES / 3 && Buffer.byteLength(text) > MAX_FILE_BYTES;
}

/** Refuses to write a Markdown file that `readText` would refuse to read. */
export function requireReadable(path: string, text: string, hint = "Split it, or archive its older part."): void {
  if (!path.endsWith(".md") || !isTooLarge(text)) return;
  throw new MemnyxError("too-large", `${path} would be larger than 16 MB, so it was not written.`, hint);
}

function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "");
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A file's text, BOM included; undefined when there is no such file. */
export function readText(path: string): string | undefined {
  const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new MemnyxError("bad-file", `${path} is not a file.`, "Move it out of the way.");
  if (stats.size > MAX_FILE_BYTES) throw fileTooLarge(path);
  const bytes = unlessMissing(() => readFileSync(path));
  return bytes && decodeText(bytes, path);
}

/** The first bytes of a regular file, to search in and never to write back. Undefined for anything else. */
export function readStart(path: string, most: number): string | undefined {
  const stats = statIfPresent(path);
  if (!stats?.isFile()) return undefined;
  const bytes = Buffer.allocUnsafe(Math.min(most, stats.size));
  const file = openSync(path, "r");
  try {
    return bytes.toString("utf8", 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** For a pipe, whose size is not known. */
const FIRST_ROOM = 64 * 1024;

/** All of a file, a pipe or a descriptor, or else undefined as soon as it has proved larger than 16 MB. */
export function readUnlessLarge(source: string | number): Buffer | undefined {
  const descriptor = typeof source === "number" ? source : openSync(source, "r");
  try {
    // Room for the most that is allowed would make V8 collect garbage, which takes longer than the read.
    let bytes = Buffer.allocUnsafe(Math.min(MAX_FILE_BYTES, fstatSync(descriptor).size) + FIRST_ROOM);
    for (let size = 0; size <= MAX_FILE_BYTES; ) {
      if (size === bytes.length) bytes = Buffer.concat([bytes], 2 * size);
      const count = readSync(descriptor, bytes, size, bytes.length - size, null);
      if (count === 0) return bytes.subarray(0, size);
      size += count;
    }
    return undefined;
  } finally {
    if (descriptor !== source) closeSync(descriptor);
  }
}

/** Like `readUnlessLarge`, and refuses what is larger. */
export function readInput(source: string | number, name: string): Buffer {
  const bytes = readUnlessLarge(source);
  if (bytes) return bytes;
  throw inputTooLarge(name);
}

export function inputTooLarge(name: string): MemnyxError {
  return new MemnyxError("too-large", `${name} is larger than 16 MB, so nothing was done.`, "Give less at a time.");
}

/** The text of a blob. `bytes` is undefined where a partial clone lacks it. */
export function blobText(bytes: Uint8Array | undefined, name: string): string {
  if (!bytes) throw new MemnyxError("git", `This clone lacks the content of ${name}.`, "Fetch it in full.");
  if (bytes.length > MAX_FILE_BYTES) throw fileTooLarge(name);
  return decodeText(bytes, name);
}

function fileTooLarge(name: string): MemnyxError {
  return new MemnyxError("too-large", `${name} is larger than 16 MB.`, "Split it, or archive its older part.");
}

/** For all text that may be written back. A BOM is kept. Anything but UTF-8 is refused: a rewrite would change it. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new MemnyxError("bad-file", `${name} is not valid UTF-8.`, "Save it as UTF-8.");
  }
}

/** For callers that have another way to go on when the bytes are not UTF-8. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  return attempt(() => decodeText(bytes, "")).value;
}

/** JSON that a program wrote; undefined when it is malformed. For what people write, `parseJson` names the fault. */
export function tryParseJson<T = unknown>(text: string | undefined): T | undefined {
  try {
    return JSON.parse(plainText(text ?? "")) as T;
  } catch {
    return undefined;
  }
}

/** One of our own JSON files that can be rebuilt: a damaged one reads as missing. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return undefined;
  }
}

export function listFolder(path: string): string[] {
  return unlessMissing(() => readdirSync(path)) ?? [];
}

/** Like `listFolder`, on another thread. */
export function listFolderLater(path: string): Promise<string[]> {
  return new Promise((resolve, reject) => {
    readdir(path, (error, names) => (error && !isMissing(error) ? reject(error) : resolve(names ?? [])));
  });
}

export function isFolder(path: string): boolean {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}

/** What is at a path, without following a link there. Undefined when there is nothing. */
export function statIfPresent(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function isLink(path: string): boolean {
  return statIfPresent(path)?.isSymbolicLink() ?? false;
}
