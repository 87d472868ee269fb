import { shortHash } from "../../text/hash.js";
import { excluding } from "../pathspecs.js";
import type { Git } from "../run.js";
import type { Span } from "./commit-graph.js";

export interface PatchIds {
  id: string;
  /** An id for each file's part of it, which is the same in a squash that changes other files too. */
  files: string[];
}

/**
 * Names what each span changes outside `ignoredFolder`, so that a cherry-pick, rebase or squash gets the same id.
 * Undefined for a span that changes nothing there, or whose blobs a partial clone lacks.
 *
 * Unlike `git patch-id` it leaves out context, which drifts as the base moves, and it is the same in every version of
 * git, which matters because markers store it.
 */
export function readPatches(git: Git, spans: readonly Span[], ignoredFolder: string): (PatchIds | undefined)[] {
  if (spans.length === 0) return [];
  const input = spans.map(({ commit, base }) => `${commit}${base ? ` ${base}` : ""}\n`).join("");
  const diff = [
    "-p",
    "-U0",
    "--full-index",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--diff-algorithm=myers",
  ];
  const args = ["diff-tree", "--stdin", "--always", "--root", ...diff, "--", excluding(ignoredFolder)];
  const { stdout } = git.attempt(args, { input, variables: { GIT_NO_LAZY_FETCH: "1" } });
  const patches = `\n${stdout.toString("latin1")}`.split(/\n[0-9a-f]{40,64}(?=\n)/).slice(1);
  return spans.map((_, index) => toPatch(patches[index] ?? ""));
}

function toPatch(diff: string): PatchIds | undefined {
  const sections = diff.split("\ndiff --git ").slice(1);
  const files = sections.map((section) => shortHash(essence(section))).sort();
  return files.length === 0 ? undefined : { id: shortHash(files.join(" ")), files };
}

function essence(file: string): string {
  const [paths = "", ...lines] = file.split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  // With no hunk (a binary file, a changed mode), the header says all there is.
  if (firstHunk < 0) return file.trimEnd();
  const changed = lines.slice(firstHunk).filter((line) => line.startsWith("+") || line.startsWith("-"));
  // Sorted, because where a hunk starts among equal lines depends on what surrounds it.
  return [paths, ...changed.map((line) => line.replaceAll(/[ \t\r]/g, "")).sort()].join("\n");
}
