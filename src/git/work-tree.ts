import { join, posix } from "node:path";
import { statIfPresent } from "../store/files.js";
import { ifPossible } from "../store/writes.js";
import { count } from "../text/display.js";
import { escapeGlob, excluding } from "./pathspecs.js";
import { type CommitReader, fields, type Git } from "./run.js";

const FILES_LISTED = 20;

/** The files with changes that are not committed, outside the folder `excluded`. */
export async function uncommittedPaths(git: Git, excluded: string): Promise<string[]> {
  const outside = excluding(excluded);
  // Asked for untracked files, `status` would walk every session's folder. An ignore pattern keeps git out of them.
  const pattern = `/${escapeGlob(excluded)}/`;
  const [status, untracked] = await Promise.all([
    git.runLater(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--", outside]),
    git.runLater(["ls-files", "-z", "--others", "--exclude-standard", `--exclude=${pattern}`]),
  ]);

  return [
    ...fields(status, "\0").map((line) => line.slice(3)),
    ...fields(untracked, "\0").filter((path) => isContent(git, path)),
  ];
}

/** Claude Code's sandbox mounts /dev/null on names such as .bashrc, and git lists those as new files. */
export function isContent(git: Git, path: string): boolean {
  return !ifPossible(() => statIfPresent(join(git.cwd, path)))?.isCharacterDevice();
}

/** An index of this size has some 20,000 files, and git needs about a tenth of a second to look at them all. */
const LARGE_INDEX_BYTES = 2 * 1024 * 1024;

export function hasManyFiles({ gitDir }: { gitDir: string }): boolean {
  return (statIfPresent(join(gitDir, "index"))?.size ?? 0) > LARGE_INDEX_BYTES;
}

/** The staged files, and the edited ones that are directly in these folders. To find new ones, git walks every folder. */
export async function uncommittedPathsIn(git: Git, folders: readonly string[]): Promise<string[]> {
  const patterns = folders.map((folder) => `:(top,glob)${posix.join(escapeGlob(folder), "*")}`);
  const [staged, status] = await Promise.all([
    git.runLater(["diff", "--cached", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-relative"]),
    git.runLater(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--", ...patterns]),
  ]);
  return [...fields(status, "\0").map((line) => line.slice(3)), ...fields(staged, "\0")];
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

/** Those of the paths that git ignores. They need not exist. */
export function ignoredAmong(git: Git, paths: readonly string[]): string[] {
  const ignored: string[] = [];
  for (let rest = paths; rest.length > 0; ) {
    const args = ["check-ignore", "-z", "--stdin", "--verbose", "--non-matching"];
    // The top comes first, and goes unanswered only where git can judge nothing.
    const { stdout } = git.attempt(args, { input: `.\0${rest.join("\0")}\0` });
    // Each answer is a source, a line, a pattern and the path.
    const [ofTop, ...patterns] = stdout
      .toString()
      .split("\0")
      .filter((_, index) => index % 4 === 2);
    if (ofTop === undefined) break;
    ignored.push(...rest.filter((_, index) => /^[^!]/.test(patterns[index] ?? "")));
    // git stops at a path that it cannot judge, such as one in a submodule or behind a link.
    rest = rest.slice(patterns.length + 1);
  }
  return ignored;
}
