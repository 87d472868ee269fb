import { join, posix } from "node:path";
import { statIfPresent } from "../store/files.js";
import { count } from "../text/display.js";
import { excluding, literal } from "./history.js";
import { type CommitReader, fields, type Git } from "./run.js";

const FILES_LISTED = 20;

/**
 * The files that the index has under a folder, each with its blob. One whose blob says nothing of the work tree has
 * none: it is modified, deleted, in conflict, assumed unchanged, or no regular file.
 */
export async function listIndex(git: Git, folder: string): Promise<Map<string, string | undefined>> {
  const args = ["ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--", literal(folder)];
  const files = new Map<string, string | undefined>();
  for (const line of fields(await git.runLater(args), "\0")) {
    // H is an ordinary file, and S one outside a sparse checkout. A modified file is listed again, as C.
    const isAsStaged = line.startsWith("H 100") || line.startsWith("S 100");
    const tab = line.indexOf("\t");
    files.set(line.slice(tab + 1), isAsStaged ? line.slice(9, tab - 2) : undefined);
  }
  return files;
}

/** The regular files that git tracks and has checked out, each with the blob that the index has. */
export function checkedOutFiles(git: Git): Map<string, string> {
  const files = new Map<string, string>();
  for (const line of fields(git.run(["ls-files", "-z", "-t", "--stage"]), "\0")) {
    const tab = line.indexOf("\t");
    if (line.startsWith("100", 2) && !line.startsWith("S")) files.set(line.slice(tab + 1), line.slice(9, tab - 2));
  }
  return files;
}

/** The files with changes that are not committed, outside the folder `excluded`. */
export async function uncommittedPaths(git: Git, excluded: string): Promise<string[]> {
  const outside = excluding(excluded);
  // Asked for untracked files, `status` would walk every session's folder. An ignore pattern keeps git out of them.
  const pattern = `/${asPattern(excluded)}/`;
  const [status, untracked] = await Promise.all([
    git.runLater(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--", outside]),
    git.runLater(["ls-files", "-z", "--others", "--exclude-standard", `--exclude=${pattern}`]),
  ]);
  return [...fields(status, "\0").map((line) => line.slice(3)), ...fields(untracked, "\0")];
}

/** An index of this size has some 20,000 files, and git needs about a tenth of a second to look at them all. */
const LARGE_INDEX_BYTES = 2 * 1024 * 1024;

export function hasManyFiles({ gitDir }: { gitDir: string }): boolean {
  return (statIfPresent(join(gitDir, "index"))?.size ?? 0) > LARGE_INDEX_BYTES;
}

/** The staged files, and the edited ones that are directly in these folders. To find new ones, git walks every folder. */
export async function uncommittedPathsIn(git: Git, folders: readonly string[]): Promise<string[]> {
  const patterns = folders.map((folder) => `:(top,glob)${posix.join(asPattern(folder), "*")}`);
  const [staged, status] = await Promise.all([
    git.runLater(["diff", "--cached", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-relative"]),
    git.runLater(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--", ...patterns]),
  ]);
  return [...fields(status, "\0").map((line) => line.slice(3)), ...fields(staged, "\0")];
}

function asPattern(path: string): string {
  return path.replaceAll(/[\\*?[]/g, "\\$&");
}

/** How many there are, and the first few. */
export function describeFiles(paths: readonly string[]): string {
  const listed = [...paths.slice(0, FILES_LISTED), ...(paths.length > FILES_LISTED ? ["…"] : [])];
  return paths.length === 0 ? "none" : `${count(paths.length, "file")}: ${listed.join(", ")}`;
}

/** Its short id and its subject. */
export function lastCommitOf(git: CommitReader, head: string): string {
  return `${head.slice(0, 10)} ${git.ask(["log", "-1", "--no-notes", "--format=%s", head, "--"]) ?? ""}`;
}

export interface ForkChange {
  path: string;
  /** Its blob where the two commits forked; undefined if it was no regular file there. */
  before: string | undefined;
  after: string | undefined;
}

/** What `tip` has changed since it forked from `other`. Undefined when the history at hand shows no fork. */
export function changesSinceFork(
  git: CommitReader,
  other: string,
  tip: string,
  folder?: string,
): ForkChange[] | undefined {
  if (other === tip) return [];
  const options = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-relative", "--no-color"];
  const output = git.ask(["diff", ...options, `${other}...${tip}`, "--", ...(folder ? [literal(folder)] : [])]);
  if (output === undefined) return undefined;
  return [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g)].map(([, from, to, before, after, path]) => ({
    path: path ?? "",
    before: from?.startsWith("100") ? before : undefined,
    after: to?.startsWith("100") ? after : undefined,
  }));
}
