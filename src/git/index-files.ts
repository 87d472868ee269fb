import { literal } from "./pathspecs.js";
import { fields, type Git } from "./run.js";

/** A file that git tracks. A submodule is one file. */
export interface IndexedFile {
  path: string;
  /** Undefined for a symbolic link or a submodule. */
  blob: string | undefined;
  /**
   * As `git ls-files -v` gives it. H is an ordinary file, S is outside a sparse checkout, and a small letter is assumed
   * unchanged. A modified file that is listed again has C.
   */
  tag: string;
}

const LIST = ["ls-files", "-z", "-v", "--stage"];

function parseIndex(output: string | undefined): IndexedFile[] {
  return fields(output, "\0").map((line) => {
    const tab = line.indexOf("\t");
    const blob = line.startsWith("100", 2) ? line.slice(9, tab - 2) : undefined;
    return { path: line.slice(tab + 1), blob, tag: line.charAt(0) };
  });
}

/** Every file of the index. None where git cannot read it. */
export function trackedFiles(git: Git): IndexedFile[] {
  return parseIndex(git.ask(LIST));
}

export function isCheckedOut({ tag }: IndexedFile): boolean {
  return tag.toUpperCase() !== "S";
}

/**
 * The files that the index has under a folder, each with its blob. One whose blob says nothing of the work tree has
 * none: it is modified, deleted, in conflict, assumed unchanged, or no regular file.
 */
export async function listIndex(git: Git, folder: string): Promise<Map<string, string | undefined>> {
  const files = parseIndex(await git.runLater([...LIST, "--cached", "--modified", "--", literal(folder)]));
  return new Map(files.map(({ path, blob, tag }) => [path, tag === "H" || tag === "S" ? blob : undefined]));
}
