import { excluding, literal } from "../pathspecs.js";
import { type CommitReader, fields, type Git } from "../run.js";
import { RAW_DIFF } from "../trees.js";
import type { Commit, PathChange } from "./commit-graph.js";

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

/** With this option, a merge shows what neither parent had. Without it, a merge shows no change. */
export const WITH_MERGES = "--diff-merges=combined";

/** Commits with what each changed, children first. */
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
export function subjectsBetween(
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
