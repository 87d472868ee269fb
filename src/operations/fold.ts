import { advance, destinationIn } from "../delivery/commit-memory.js";
import { foldableSessions, planAt } from "../delivery/foldable.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { buildCommit, moveRef, writeBlob } from "../git/commit.js";
import { readBlobs } from "../git/objects.js";
import { localBranch } from "../git/refs.js";
import { requireHead, requireIdle } from "../git/repository.js";
import { listWorktrees } from "../git/worktrees.js";
import { plainText, sameText } from "../markdown/lines.js";
import { merge } from "../merge/merge.js";
import type { Session } from "../model/session/session.js";
import type { FoldPlan } from "../model/shared/fold-plan.js";
import { openScope } from "../project/open.js";
import type { WriteOptions } from "../project/options.js";
import { memoryFile, projectRefs, type Scope, withScopeLock } from "../project/scope.js";
import { writeMemoryFile } from "../project/session-files.js";
import { requireWriter } from "../roster/authority.js";
import { readText } from "../store/files.js";
import { count } from "../text/text.js";

const FOLD_BRANCH = "memnyx/fold";

export interface FoldOptions extends WriteOptions {
  /** Commit to `memnyx/fold`, made anew from the default branch, in place of the branch that is checked out. */
  branch?: boolean | undefined;
  /** Who folds, as the roster has it. An exporter may not. */
  agent?: string | undefined;
}

export interface FoldResult {
  /** The sessions that had something new to fold. */
  sessions: string[];
  promoted: number;
  /** Durable entries that shared memory had already, in the same words. */
  duplicates: number;
  breadcrumbs: number;
  files: string[];
  branch: string | null;
  commit: string | null;
  warnings: string[];
}

/** Moves what committed sessions hold into shared memory, and commits it. Running it again changes nothing. */
export async function fold(env: Env, options: FoldOptions = {}): Promise<FoldResult> {
  const scope = await openScope(env, options);
  const { repository, local } = scope;
  await requireWriter(scope, options.agent);
  if (!local && !options.branch) requireIdle(repository, "git memnyx fold");
  return withScopeLock(scope, async () => {
    const refs = projectRefs(scope);
    const base = local ? undefined : options.branch ? refs.defaultTips[0]?.tip : undefined;
    const { sessions, warnings } = await foldableSessions(scope, local ? undefined : (base ?? requireHead(repository)));
    const result =
      options.branch && !local
        ? foldOnBranch(scope, sessions, base ?? requireHead(repository))
        : foldHere(scope, sessions);
    const onWorkBranch =
      !local && !options.branch && repository.branch !== undefined && repository.branch !== refs.defaultBranch;
    if (onWorkBranch && result.files.length > 0 && refs.branches.some(({ remote }) => remote)) {
      warnings.push(
        "This is not the default branch: its pull request may now conflict with others over shared memory.",
      );
    }
    return { ...result, warnings };
  });
}

function summary({ files, ...counts }: FoldPlan, branch: string | undefined, commit?: string): FoldResult {
  return { ...counts, files: [...files.keys()], branch: branch ?? null, commit: commit ?? null, warnings: [] };
}

function messageOf({ sessions }: FoldPlan): string {
  return `docs(sessions): fold ${count(sessions.length, "session")}`;
}

/** Folds these sessions on the branch that is checked out. Hold the project's lock. */
export function foldHere(scope: Scope, sessions: readonly Session[]): FoldResult {
  const { repository, local } = scope;
  const head = local ? undefined : requireHead(repository);
  const planned = planAt(scope, sessions, head);
  if (!head) for (const [path, text] of planned.files) writeMemoryFile(scope, path, text);
  if (!head || scope.dryRun || planned.files.size === 0) return summary(planned, local ? undefined : repository.branch);

  const { git } = repository;
  const paths = [...planned.files.keys()];
  const versions = readBlobs(
    git,
    paths.flatMap((path) => [`${head}:${path}`, `:0:${path}`]),
  );
  const withEdits = (path: string, edited: string | undefined) =>
    keepEdits(path, versions.get(`${head}:${path}`), edited, planned.files.get(path) ?? "");
  const working = new Map(paths.map((path) => [path, withEdits(path, readText(memoryFile(scope, path)))]));
  const staged = paths.map((path) => [path, withEdits(path, versions.get(`:0:${path}`))] as const);
  const differs = ([path, text]: readonly [string, string]) => !sameText(text, planned.files.get(path));

  const commit = buildCommit(git, head, planned.files, messageOf(planned));
  if (!commit) return summary(planned, repository.branch);
  advance(scope, destinationIn(scope, repository, head), commit, messageOf(planned), {
    working,
    edited: [...working, ...staged].filter(differs).map(([path]) => path),
    staged: new Map(staged.filter(differs).map(([path, text]) => [path, writeBlob(git, path, text)])),
  });
  repository.head = commit.id;
  return summary(planned, repository.branch, commit.id);
}

/** The user's uncommitted edits to a shared file stay, uncommitted, on top of the fold. */
function keepEdits(path: string, committed: string | undefined, edited: string | undefined, folded: string): string {
  if (edited === undefined || edited === committed) return folded;
  // A checkout may have other line endings than the commit.
  const likeEdited = (text: string) => (edited.includes("\r\n") ? plainText(text).replaceAll("\n", "\r\n") : text);
  const { text, conflicts } = merge(likeEdited(committed ?? ""), edited, likeEdited(folded));
  if (conflicts.length === 0) return text;
  throw new MemnyxError(
    "conflict",
    `${path} has uncommitted edits that the fold collides with.`,
    "Commit or stash them, then run `git memnyx fold`.",
  );
}

function foldOnBranch(scope: Scope, sessions: readonly Session[], base: string): FoldResult {
  const { git } = scope.repository;
  const planned = planAt(scope, sessions, base);
  if (scope.dryRun || planned.files.size === 0) return summary(planned, FOLD_BRANCH);
  const holder = listWorktrees(scope.repository).find(({ branch }) => branch === FOLD_BRANCH);
  if (holder)
    throw new MemnyxError(
      "busy",
      `${FOLD_BRANCH} is checked out in ${holder.root}.`,
      "Switch that worktree to another branch, or fold there without --branch.",
    );

  const commit = buildCommit(git, base, planned.files, messageOf(planned));
  const existing = localBranch(projectRefs(scope), FOLD_BRANCH)?.tip;
  const shape = (id: string) => git.run(["log", "-1", "--no-notes", "--format=%T %P", id, "--"]);
  if (!commit || (existing && shape(existing) === shape(commit.id))) return summary(planned, FOLD_BRANCH, existing);
  moveRef(git, `refs/heads/${FOLD_BRANCH}`, existing, commit.id, messageOf(planned));
  return summary(planned, FOLD_BRANCH, commit.id);
}
