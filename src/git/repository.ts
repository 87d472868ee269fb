import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { isFolder, listFolder, readText } from "../store/files.js";
import { shellWord } from "../text/shell.js";
import { cloneAround } from "./clone-files.js";
import { type ManagingTool, managingTool } from "./managing-tools.js";
import { type Git, gitFailure, gitIn } from "./run.js";

export type GitOperation = "rebase" | "bisect" | "merge" | "cherry-pick" | "revert" | "am";

/** One worktree, as it was when it was read. */
export interface Worktree {
  root: string;
  gitDir: string;
  /** Undefined before the first commit. */
  head: string | undefined;
  /** Undefined on a detached HEAD. During a rebase or bisect, the branch that git will return to. */
  branch: string | undefined;
  /** What git is in the middle of. */
  operation: GitOperation | undefined;
  managedBy?: ManagingTool | undefined;
}

/** The worktree that a command runs in, and the clone that it is part of. */
export interface Repository extends Worktree {
  commonDir: string;
  git: Git;
}

const PLACES = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"];

/** Undefined outside a work tree. */
export function findRepository(env: Env): Repository | undefined {
  if (!isFolder(env.cwd)) throw new MemnyxError("usage", `${env.cwd} is not a folder.`, "Give -C an existing folder.");
  const git = gitIn(env.cwd, env.variables);
  const result = git.attempt([...PLACES, "HEAD", "--symbolic-full-name", "HEAD", "--"]);
  if (result.stdout.length === 0 && !isInRefusedClone(env)) return undefined;
  const lines = result.stdout.toString().split("\n");
  const unborn = () => [...lines.slice(0, 3), "", git.ask(["symbolic-ref", "HEAD"]) ?? ""];
  const repository = repositoryFrom(result.status === 0 ? lines : unborn(), env);
  if (!repository) throw gitFailure(PLACES, result);
  return repository;
}

/** git fails alike outside any work tree and in a clone that it will not read, such as another user's. */
function isInRefusedClone({ cwd, variables }: Env): boolean {
  const clone = cloneAround(cwd);
  if (!clone || !existsSync(join(clone.commonDir, "HEAD"))) return false;
  return gitIn(clone.root, variables).ask(["rev-parse", "--git-dir"]) === undefined;
}

/** From the five lines that our `git rev-parse` prints. A hook's shim has them already, and passes them on. */
export function repositoryFrom([root, gitDir, commonDir, head, ref]: string[], env: Env): Repository | undefined {
  if (!root || !gitDir || !commonDir) return undefined;
  return { ...describeWorktree(root, gitDir, head || undefined, ref), commonDir, git: gitIn(root, env.variables) };
}

/** Reads a worktree again if its HEAD may have moved. Where the files show that it has not, no git is started. */
export function catchUp(repository: Repository, env: Env): void {
  const { root, gitDir, commonDir, head } = repository;
  const pointer = readText(join(gitDir, "HEAD"))?.trim();
  const ref = pointer?.startsWith("ref: ") ? join(commonDir, pointer.slice("ref: ".length)) : undefined;
  // A commit leaves its branch in a file of its own, even one that was packed. With reftable the files say nothing.
  const tip = ref ? (readText(ref)?.trim() ?? head) : pointer;
  if (tip === head && !isFolder(join(commonDir, "reftable"))) return;
  Object.assign(repository, findRepository({ ...env, cwd: root }), { git: repository.git });
}

export function openRepository(env: Env): Repository {
  const repository = findRepository(env);
  if (repository) return repository;
  const lost = cloneAround(env.cwd);
  if (lost && !existsSync(lost.commonDir)) {
    const hint = `If the clone was moved, run \`git worktree repair ${shellWord(lost.root)}\` in it.`;
    throw new MemnyxError("not-a-repository", `${lost.root} is a worktree whose clone git cannot find.`, hint);
  }
  const hint = "Run this in a git work tree, name one with -C, or start one with `git init`.";
  throw new MemnyxError("not-a-repository", `${env.cwd} is not in the work tree of a git repository.`, hint);
}

export function describeWorktree(root: string, gitDir: string, head?: string, ref?: string): Worktree {
  const operation = operationIn(gitDir);
  const interrupted = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
  const resumes = operation && interrupted.map((file) => readText(join(gitDir, file))?.trim()).find(Boolean);
  // BISECT_START holds a bare branch name, or a commit id.
  const returnsTo = resumes && !/^(detached HEAD|[0-9a-f]{40,})$/.test(resumes) ? resumes : undefined;
  const managedBy = managingTool(root, ref);
  // jj is on no branch. HEAD may still name one, until the next jj command detaches it.
  const branch = managedBy === "jj" ? undefined : ref?.startsWith("refs/heads/") ? ref : returnsTo;
  return { root, gitDir, head, branch: branch?.replace(/^refs\/heads\//, ""), operation, managedBy };
}

function operationIn(gitDir: string): GitOperation | undefined {
  const names = listFolder(gitDir);
  if (names.includes("rebase-apply") && existsSync(join(gitDir, "rebase-apply/applying"))) return "am";
  const signs: [string, GitOperation][] = [
    ["rebase-merge", "rebase"],
    ["rebase-apply", "rebase"],
    ["BISECT_LOG", "bisect"],
    ["MERGE_HEAD", "merge"],
    ["CHERRY_PICK_HEAD", "cherry-pick"],
    ["REVERT_HEAD", "revert"],
  ];
  const operation = signs.find(([name]) => names.includes(name))?.[1];
  if (operation || !names.includes("reftable")) return operation;
  // With reftable the last two are refs and not files, but both leave the message of the pending commit.
  const pending = readText(join(gitDir, "MERGE_MSG"));
  if (!pending?.includes("# Conflicts:") || names.includes("SQUASH_MSG")) return undefined;
  return pending.startsWith("Revert ") ? "revert" : "cherry-pick";
}

/** Refuses to commit into a worktree that git is in the middle of changing. */
export function requireIdle({ operation, branch, root }: Omit<Worktree, "gitDir">, command: string): void {
  if (!operation) return;
  const end = operation === "bisect" ? "`git bisect reset`" : `\`git ${operation} --continue\` or \`--abort\``;
  const message = `A ${operation} is in progress${branch ? ` on ${branch}` : ""} in ${root}, so nothing was changed.`;
  throw new MemnyxError("busy", message, `End it with ${end}, then run \`${command}\`.`);
}

export function requireHead({ head }: Pick<Worktree, "head">): string {
  if (head) return head;
  const hint = "Make the first commit, then run this again. What you have recorded is kept.";
  throw new MemnyxError("no-commits", "This branch has no commits yet.", hint);
}
