import { blobIdOf } from "../../text/hash.js";
import { FINGERPRINT_DIGITS } from "../syntax/tokens.js";

/** The code that citations are checked against: a work tree, or a commit. Paths are relative to its top. */
export interface Code {
  /** With a closing slash, the path must be a folder. */
  has(path: string): boolean;
  /** Every file that git tracks. A submodule is listed as one file. */
  trackedFiles(): string[];
  /** The tracked files that a sparse checkout leaves out of the work tree. */
  leftOut(): string[];
  /** Those of the paths that git ignores, or may ignore. They need not exist. */
  ignored(paths: readonly string[]): string[];
  /** Undefined for what is absent, a link, binary or huge. */
  read(path: string): Promise<CodeFile | undefined>;
  trail: Trail;
}

/** What can be found out about where code went. */
export interface Trail {
  /** The present name of a file or folder that is not there. */
  renamed(path: string): string | undefined;
  /** The files with the content whose blob id begins so. */
  filesWithBlob(blob: string): string[];
  /** Files that may have this word. */
  filesWith(word: string): string[];
  /** The files that changed when this one did, or when it lost a word. Undefined where there is no telling. */
  changedWith(path: string, word?: string): string[] | undefined;
  /** Those that no file's or folder's path has ended in, in any commit. None where there is no telling. */
  neverHad(endings: readonly string[]): string[];
  /** The content whose blob id begins so, if it is still at hand. */
  earlierText(blob: string): Promise<string | undefined>;
}

export const NO_TRAIL: Trail = {
  renamed: () => undefined,
  filesWithBlob: () => [],
  filesWith: () => [],
  changedWith: () => undefined,
  neverHad: () => [],
  earlierText: async () => undefined,
};

export interface CodeFile {
  path: string;
  text: string;
  /** The first digits of the id that git has, or would have, for the content. */
  blob: string;
}

/** A larger file is generated or is data, and a parser would take seconds over it. */
export const MAX_CODE_BYTES = 512 * 1024;

export function codeFile(path: string, bytes: Buffer | undefined): CodeFile | undefined {
  if (!bytes || bytes.length > MAX_CODE_BYTES || bytes.includes(0)) return undefined;
  // A checkout on Windows has other line endings than the repository.
  const text = bytes.toString().replaceAll("\r\n", "\n");
  return { path, text, blob: blobIdOf(text).slice(0, FINGERPRINT_DIGITS) };
}
