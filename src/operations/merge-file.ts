import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { loadConfig } from "../config/load.js";
import type { Env } from "../env.js";
import { MemnyxError, systemCode } from "../errors.js";
import { configuredConflictStyle, configuredMarkerSize, gitMergeFile } from "../git/merge-file.js";
import { findRepository } from "../git/repository.js";
import { gitIn } from "../git/run.js";
import { SECTION_POLICIES } from "../merge/basics/policies.js";
import type { Conflict, ConflictStyle, MergeOptions } from "../merge/basics/result.js";
import { mapThree } from "../merge/basics/three-way.js";
import { merge } from "../model/session/merge.js";
import type { WriteOptions } from "../project/options.js";
import { applierFor } from "../store/dry-run.js";
import { isTooLarge, MAX_FILE_BYTES, readUnlessLarge, tryDecodeText } from "../store/files.js";
import { writeAtomically } from "../store/writes.js";

export interface MergeFileOptions extends WriteOptions {
  base: string;
  /** Gets the result. */
  ours: string;
  theirs: string;
  /** The file's name in the repository, for messages and its attributes. Default: `ours`. */
  path?: string | undefined;
  /** Default: git's `merge.conflictStyle`. */
  style?: ConflictStyle | undefined;
  /** Default: the path's `conflict-marker-size` attribute, else 7. */
  markerSize?: number | undefined;
  labels?: MergeOptions["labels"];
}

export interface MergeFileResult {
  clean: boolean;
  path: string;
  /** `git` merged by lines, and does not say where its conflicts are. */
  mergedBy: "memnyx" | "git";
  conflicts: Conflict[];
  notices: string[];
}

/** Merges three files as a git merge driver does: the result replaces `ours`. Needs no repository. */
export async function mergeFile(env: Env, options: MergeFileOptions): Promise<MergeFileResult> {
  const files = mapThree(options, (file) => resolve(env.cwd, file));
  const contents = mapThree(files, readVersion);
  const path = options.path ?? options.ours;
  const { settings, warnings } = await settingsFor(env, path, options);
  const save = (content: string | Buffer) =>
    applierFor(options)(() => writeAtomically(realpathSync(files.ours), content));

  const { base, ours, theirs } = mapThree(contents, textIn);
  if (base === undefined || ours === undefined || theirs === undefined) {
    const isTooLong = Object.values(contents).includes(undefined);
    const obstacle = isTooLong ? `larger than ${MAX_FILE_BYTES / 1024 ** 2} MB` : "not UTF-8 text";
    const { bytes, clean } = gitMergeFile(gitIn(env.cwd, env.variables), files, settings);
    save(bytes);
    return { clean, path, mergedBy: "git", conflicts: [], notices: [`It is ${obstacle}, so git merged it by lines.`] };
  }

  const { text, conflicts, notices } = merge(base, ours, theirs, settings);
  // The merge must stop, or it would commit a file that memnyx cannot read.
  const isReadable = !isTooLarge(text);
  if (!isReadable)
    notices.push("The result is larger than 16 MB, which memnyx cannot read. Shorten it before you commit.");
  // As bytes, it is saved at any size. A refusal would leave `ours` looking merged, without the other side.
  save(Buffer.from(text));
  return {
    clean: isReadable && conflicts.length === 0,
    path,
    mergedBy: "memnyx",
    conflicts,
    notices: [...warnings, ...notices],
  };
}

/** Undefined for one that is too large to read. */
function readVersion(file: string): Buffer | undefined {
  try {
    return readUnlessLarge(file);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR", "EISDIR"].includes(systemCode(error) ?? "")) throw error;
    const hint = "Name three files: base, ours and theirs. Where there is no base, name an empty file.";
    throw new MemnyxError("usage", `${file} is not a file.`, hint, error);
  }
}

function textIn(content: Buffer | undefined): string | undefined {
  return content && !content.includes(0) ? tryDecodeText(content) : undefined;
}

/** A merge goes ahead without git, and with a config that is broken, as it may be in the middle of a rebase. */
async function settingsFor(env: Env, path: string, options: MergeFileOptions) {
  const settings: MergeOptions = { style: options.style, markerSize: options.markerSize, labels: options.labels };
  const warnings: string[] = [];
  try {
    const git = gitIn(env.cwd, env.variables);
    settings.style ??= configuredConflictStyle(git);
    const repository = findRepository(env);
    if (repository) settings.markerSize ??= configuredMarkerSize(git, path);
    settings.sections = (await loadConfig(repository?.root ?? env.cwd)).merge.sections;
  } catch (error) {
    if (!(error instanceof MemnyxError)) throw error;
    // The config may have turned `replace` off, and that is the one policy that drops text.
    settings.sections = Object.fromEntries(Object.keys(SECTION_POLICIES).map((title) => [title, "preserve"]));
    warnings.push(`Merged without section policies: ${error.message}`);
  }
  return { settings, warnings };
}
