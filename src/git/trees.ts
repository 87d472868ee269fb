import { addTo } from "../text/groups.js";
import { literal } from "./pathspecs.js";
import { type CommitReader, fields, type Git } from "./run.js";

export interface TreeFile {
  blob: string;
  /** False for a symbolic link or a submodule. */
  regular: boolean;
}

/** A side is undefined where it has no such file. */
export interface TreeChange {
  path: string;
  before: TreeFile | undefined;
  after: TreeFile | undefined;
}

/** What a change does to a regular file. A side is undefined where it has none. */
export interface ForkChange {
  path: string;
  /** Its blob where the two commits forked. */
  before: string | undefined;
  after: string | undefined;
}

// Each flag pins something that the user's config could change.
export const RAW_DIFF = [
  "--raw",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-color",
  "--no-ext-diff",
  "--ignore-submodules=none",
];

/** Undefined for what is absent (000000) or a folder (040000). */
function treeFile(mode = "", blob = ""): TreeFile | undefined {
  return mode.startsWith("1") ? { blob, regular: mode.startsWith("100") } : undefined;
}

function regularBlob(file: TreeFile | undefined): string | undefined {
  return file?.regular ? file.blob : undefined;
}

/** The files that `git ls-tree` lists for these arguments, each as if it were added. */
export function listTree(git: Git, args: readonly string[]): TreeChange[] {
  return fields(git.run(["ls-tree", "-z", "--full-tree", ...args]), "\0").map((line) => {
    const tab = line.indexOf("\t");
    const [mode, , blob] = line.slice(0, tab).split(" ");
    return { path: line.slice(tab + 1), before: undefined, after: treeFile(mode, blob) };
  });
}

/** The regular files under a folder of a commit, path to blob. Symbolic links and submodules are left out. */
export function listFiles(git: Git, commit: string, folder: string): Map<string, string> {
  return regularFilesAfter(listTree(git, ["-r", commit, "--", literal(folder)]));
}

/** Path to blob. */
export function regularFilesAfter(changes: readonly TreeChange[]): Map<string, string> {
  return new Map(changes.flatMap(({ path, after }) => (after?.regular ? [[path, after.blob]] : [])));
}

/** The names directly inside a folder of a commit. */
export function listNames(git: CommitReader, commit: string, folder: string): string[] {
  return fields(git.ask(["ls-tree", "-z", "--name-only", "--full-tree", `${commit}:${folder}`]), "\0");
}

/** Reads the output of `RAW_DIFF`. With `diff-tree --stdin`, a commit's id heads its changes. Otherwise the key is empty. */
function parseDiffs(output: string): Map<string, TreeChange[]> {
  const diffs = new Map<string, TreeChange[]>();
  const parts = fields(output, "\0");
  for (let index = 0, commit = ""; index < parts.length; index++) {
    const part = parts[index] ?? "";
    if (!part.startsWith(":")) {
      commit = part;
      continue;
    }
    const [oldMode, newMode, oldBlob, newBlob] = part.slice(1).split(" ");
    const path = parts[++index] ?? "";
    addTo(diffs, commit, { path, before: treeFile(oldMode, oldBlob), after: treeFile(newMode, newBlob) });
  }
  return diffs;
}

export function diffTrees(git: Git, from: string, to: string, paths: readonly string[]): TreeChange[] {
  return parseDiffs(git.run(["diff-tree", "-r", ...RAW_DIFF, from, to, "--", ...paths])).get("") ?? [];
}

/** For each tip, the files under `folder` that it adds to `base` or holds in another version: path to blob. */
export function filesBeyond(
  git: Git,
  base: string | undefined,
  tips: readonly string[],
  folder: string,
): Map<string, Map<string, string>> {
  const unique = [...new Set(tips)].filter((tip) => tip !== base);
  if (base === undefined || unique.length === 0)
    return new Map(unique.map((tip) => [tip, listFiles(git, tip, folder)]));
  const input = unique.map((tip) => `${tip} ${base}\n`).join("");
  const args = ["diff-tree", "--stdin", "-r", ...RAW_DIFF, "--diff-filter=AM", "--", literal(folder)];
  return new Map([...parseDiffs(git.run(args, { input }))].map(([tip, changes]) => [tip, regularFilesAfter(changes)]));
}

/** What `tip` has changed since it forked from `other`. Undefined when the history at hand shows no fork. */
export function changesSinceFork(
  git: CommitReader,
  other: string,
  tip: string,
  folder?: string,
): ForkChange[] | undefined {
  if (other === tip) return [];
  const paths = folder ? [literal(folder)] : [];
  const output = git.ask(["diff", "-r", ...RAW_DIFF, "--no-relative", `${other}...${tip}`, "--", ...paths]);
  if (output === undefined) return undefined;
  const changes = parseDiffs(output).get("") ?? [];
  return changes.map(({ path, before, after }) => ({ path, before: regularBlob(before), after: regularBlob(after) }));
}

/** Past this many files, git would take seconds to pair the deleted ones with the added ones. */
export const FIND_RENAMES = ["-M", "-l3000", "--name-status", "-z"];

/** The old and the new name of each renamed file, in the output of `FIND_RENAMES`. */
export function parseRenames(output = ""): [from: string, to: string][] {
  return Array.from(output.matchAll(/(?<![^\0\n])R\d+\0([^\0]+)\0([^\0]+)/g), ([, from = "", to = ""]) => [from, to]);
}
