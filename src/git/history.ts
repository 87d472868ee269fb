import type { Commit, PathChange } from "./commit-graph.js";
import type { CommitReader } from "./run.js";
import { fields, type Git } from "./run.js";

export interface CommitRange {
  include: readonly string[];
  /** Commits that we do not have are ignored. */
  exclude?: readonly string[];
  /** Limits the commits, and their changes, to this file or folder. */
  path?: string;
  /** More options for `git log`. */
  options?: readonly string[];
  /** Sorting walks the whole range first, even where `--max-count` wants little of it. */
  anyOrder?: boolean;
}

// Each flag pins something that the user's config could change.
const RAW_DIFF = [
  "--raw",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-color",
  "--no-ext-diff",
  "--ignore-submodules=none",
];

export function literal(path: string): string {
  return `:(top,literal)${path}`;
}

/** A pathspec for everything outside this file or folder. */
export function excluding(path: string): string {
  return `:(top,literal,exclude)${path}`;
}

/** Commits with what each changed, children first. A merge shows changes only with `--diff-merges`. */
export function readCommits(git: Git, { include, exclude = [], path, options = [], anyOrder }: CommitRange): Commit[] {
  if (include.length === 0) return [];
  const format = [
    "--format=%x01%H %P%x00%s",
    "--root",
    "--no-notes",
    "--ignore-missing",
    ...(anyOrder ? [] : ["--topo-order"]),
  ];
  const paths = path === undefined ? ["--"] : ["--full-history", "--", literal(path)];
  const input = `${[...include, ...exclude.map((id) => `^${id}`)].join("\n")}\n`;
  const parts = git.run(["log", ...RAW_DIFF, ...format, "--stdin", ...options, ...paths], { input }).split("\0");

  const commits: Commit[] = [];
  for (let index = 0; index < parts.length; index++) {
    const part = (parts[index] ?? "").trimStart();
    if (part.startsWith("\x01")) {
      const [id = "", ...parents] = part.slice(1).trim().split(" ");
      commits.push({ id, parents, subject: parts[++index] ?? "", changes: [] });
    } else if (part.startsWith(":")) {
      commits.at(-1)?.changes.push(toChange(part, parts[++index] ?? ""));
    }
  }
  return commits;
}

function toChange(line: string, path: string): PathChange {
  const blobs = line.split(" ").filter((word) => word.length >= 40);
  const exists = (blob: string | undefined) => blob !== undefined && /[^0]/.test(blob);
  const blob = blobs.pop();
  return { path, blob: exists(blob) ? blob : undefined, previous: blobs.filter(exists) };
}

/** For each tip, the files under `folder` that it adds to `base` or holds in another version: path to blob. */
export function filesBeyond(
  git: Git,
  base: string | undefined,
  tips: readonly string[],
  folder: string,
): Map<string, Map<string, string>> {
  const unique = [...new Set(tips)].filter((tip) => tip !== base);
  if (base === undefined) return new Map(unique.map((tip) => [tip, listFiles(git, tip, folder)]));
  const result = new Map<string, Map<string, string>>();
  if (unique.length === 0) return result;
  const input = unique.map((tip) => `${tip} ${base}\n`).join("");
  const args = ["diff-tree", "--stdin", "-r", ...RAW_DIFF, "--diff-filter=AM", "--", literal(folder)];
  const parts = fields(git.run(args, { input }), "\0");
  let files = new Map<string, string>();
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] ?? "";
    if (!part.startsWith(":")) {
      files = new Map();
      result.set(part, files);
      continue;
    }
    const { path, blob } = toChange(part, parts[++index] ?? "");
    if (blob && part.split(" ")[1]?.startsWith("100")) files.set(path, blob);
  }
  return result;
}

/** The regular files under a folder of a commit, path to blob. Symbolic links and submodules are left out. */
export function listFiles(git: Git, commit: string, folder: string): Map<string, string> {
  const listing = fields(git.run(["ls-tree", "-r", "-z", "--full-tree", commit, "--", literal(folder)]), "\0");
  const files = listing.filter((line) => line.startsWith("100"));
  return new Map(files.map((line) => [line.slice(line.indexOf("\t") + 1), line.slice(12, line.indexOf("\t"))]));
}

/** The names directly inside a folder of a commit. */
export function listNames(git: CommitReader, commit: string, folder: string): string[] {
  return fields(git.ask(["ls-tree", "-z", "--name-only", "--full-tree", `${commit}:${folder}`]), "\0");
}

export function isAncestor(git: Git, ancestor: string, descendant: string): boolean {
  return git.ask(["merge-base", "--is-ancestor", ancestor, descendant]) !== undefined;
}

/** The start of the line that `git cherry-pick -x` adds to a commit's message. */
export const PICKED_FROM = "(cherry picked from commit ";

/** Whether any of these commits was made by `git cherry-pick -x`, as backports are. */
export function hasPickedFromLine(git: Git, commits: readonly string[]): boolean {
  const args = ["rev-list", "--no-walk", "--fixed-strings", `--grep=${PICKED_FROM}`, "--stdin"];
  return commits.length > 0 && git.run(args, { input: `${commits.join("\n")}\n` }) !== "";
}

/** The subjects of the latest commits since `base` that change something outside a folder. */
export function subjectsSince(
  git: CommitReader,
  { base, tip, outside, most }: { base: string; tip: string; outside: string; most: number },
): string[] {
  const options = ["--no-notes", "--no-merges", "--format=%s", `--max-count=${most}`];
  return fields(git.ask(["log", ...options, `${base}..${tip}`, "--", excluding(outside)]));
}

/** The messages of a commit and of those before it, newest first. */
export function latestMessages(git: Git, tip: string, most: number): string[] {
  return fields(git.ask(["log", "-z", "--no-notes", "--format=%B", `--max-count=${most}`, tip, "--"]), "\0");
}
