import { MemnyxError } from "../errors.js";
import type { ConflictStyle, MergeOptions } from "../merge/basics/result.js";
import { type Three, VERSIONS } from "../merge/basics/three-way.js";
import { readStart } from "../store/files.js";
import { type Git, gitFailure } from "./run.js";

export const CONFLICT_STYLES: readonly ConflictStyle[] = ["merge", "diff3", "zdiff3"];

/** git takes a file for binary if so many of its first bytes have a NUL. */
const BINARY_SIGN_WITHIN = 8000;

/** git's own line merge of three files, which it leaves as they are. */
export function gitMergeFile(git: Git, files: Three<string>, options: MergeOptions): { bytes: Buffer; clean: boolean } {
  const { style = "merge", markerSize = 7, labels } = options;
  const args = [
    "merge-file",
    "--stdout",
    `--marker-size=${markerSize}`,
    style === "merge" ? "--no-diff3" : `--${style}`,
    ...["-L", labels?.ours ?? "ours", "-L", labels?.base ?? "base", "-L", labels?.theirs ?? "theirs"],
    ...["--", files.ours, files.base, files.theirs],
  ];
  const result = git.attempt(args);
  // Up to 127, the status is the number of conflicts.
  if (result.status <= 127) return { bytes: result.stdout, clean: result.status === 0 };
  if (VERSIONS.some((version) => readStart(files[version], BINARY_SIGN_WITHIN)?.includes("\0"))) {
    const hint = "Nothing was changed. Keep one version, or save all three as UTF-8 and merge again.";
    throw new MemnyxError("bad-file", "A binary or UTF-16 file cannot be merged.", hint);
  }
  throw gitFailure(args, result);
}

export function configuredConflictStyle(git: Git): ConflictStyle | undefined {
  const configured = git.ask(["config", "--get", "merge.conflictStyle"]);
  return CONFLICT_STYLES.find((style) => style === configured);
}

/** A path's `conflict-marker-size` attribute. */
export function configuredMarkerSize(git: Git, path: string): number | undefined {
  const size = Number(git.ask(["check-attr", "-z", "conflict-marker-size", "--", path])?.split("\0")[2]);
  return Number.isInteger(size) && size > 0 ? size : undefined;
}
