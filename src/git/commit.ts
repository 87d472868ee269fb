import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MemnyxError } from "../errors.js";
import { requireReadable } from "../store/files.js";
import { type Git, gitFailure } from "./run.js";

export interface BuiltCommit {
  id: string;
  /** Path to blob. */
  blobs: Map<string, string>;
}

/** `commit` in the config. Unless it says otherwise, a commit is signed off where git's `format.signOff` is on. */
export type CommitSettings = { signOff?: boolean | undefined } | undefined;

// The scratch index is a plain, complete one, whatever the user's own is.
const PLAIN_INDEX = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false"];

/** Stores text as git would store it at that path, line endings converted. */
export function writeBlob(git: Git, path: string, text: string): string {
  return git.run(["hash-object", "-w", "--stdin", `--path=${path}`], { input: text });
}

/**
 * Makes a commit of `parent` plus these files, with the user's identity and signing. It moves no ref and reads no
 * index, so nothing that the user has staged can get in. Undefined when the files change nothing.
 */
export function buildCommit(
  git: Git,
  parent: string,
  files: ReadonlyMap<string, string>,
  message: string,
  settings: CommitSettings,
): BuiltCommit | undefined {
  for (const [path, text] of files) requireReadable(path, text);
  const blobs = new Map([...files].map(([path, text]) => [path, writeBlob(git, path, text)]));
  const scratch = mkdtempSync(join(tmpdir(), "memnyx-index-"));
  try {
    const variables = { GIT_INDEX_FILE: join(scratch, "index") };
    git.run([...PLAIN_INDEX, "read-tree", parent], { variables });
    git.run([...PLAIN_INDEX, "update-index", "--add", ...cacheInfo(blobs)], { variables });
    const tree = git.run([...PLAIN_INDEX, "write-tree", "--missing-ok"], { variables });
    if (tree === git.run(["rev-parse", `${parent}^{tree}`])) return undefined;

    const isOn = (key: string) => git.ask(["config", "--type=bool", key]) === "true";
    const sign = isOn("commit.gpgsign") ? ["-S"] : [];
    const input = `${(settings?.signOff ?? isOn("format.signOff")) ? signedOff(git, message) : message}\n`;
    const result = git.attempt(["commit-tree", ...sign, "-p", parent, tree], { input });
    if (result.status === 0) return { id: result.stdout.toString().trim(), blobs };
    for (const role of ["AUTHOR", "COMMITTER"] as const) requireIdentity(git, role);
    throw gitFailure(["commit-tree"], result);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `Name <address>`. */
function requireIdentity(git: Git, role: "AUTHOR" | "COMMITTER"): string {
  const result = git.attempt(["var", `GIT_${role}_IDENT`]);
  if (result.status === 0) return result.stdout.toString().replace(/ \d+ [+-]\d+\n$/, "");
  const hint = "Set user.name and user.email with `git config`, then run this again.";
  throw new MemnyxError("git", gitFailure(["commit-tree"], result).message, hint);
}

/** As `git commit --signoff` does. Our messages are a subject alone, or end in trailers. */
function signedOff(git: Git, message: string): string {
  const committer = requireIdentity(git, "COMMITTER");
  return `${message}${message.includes("\n") ? "\n" : "\n\n"}Signed-off-by: ${committer}`;
}

/** Changes these entries of a worktree's index, and no other. */
export function stageBlobs(git: Git, blobs: ReadonlyMap<string, string>): void {
  git.run(["update-index", "--add", ...cacheInfo(blobs)]);
}

/** Moves a ref only if it still is at `from`, or, without one, only if it does not exist. */
export function moveRef(git: Git, ref: string, from: string | undefined, to: string, subject: string): void {
  git.run(["update-ref", "-m", `memnyx: ${subject}`, ref, to, from ?? ""]);
}

function cacheInfo(blobs: ReadonlyMap<string, string>): string[] {
  return [...blobs].flatMap(([path, blob]) => ["--cacheinfo", `100644,${blob},${path}`]);
}
