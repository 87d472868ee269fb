import { MemnyxError } from "../errors.js";
import { buildCommit, moveRef, writeBlob } from "../git/commit.js";
import { blobIds, INDEX_REVISION, readVersions } from "../git/objects.js";
import { localBranch } from "../git/refs.js";
import { requireHead, requireIdle } from "../git/repository.js";
import { listWorktrees } from "../git/worktrees.js";
import { plainText, sameText } from "../markdown/lines.js";
import { commitSubject } from "../model/session/commit-message.js";
import { merge } from "../model/session/merge.js";
import type { Session } from "../model/session/session.js";
import type { FoldPlan } from "../model/shared/fold-plan.js";
import { placeOf } from "../project/places.js";
import type { Locked, RepositoryScope } from "../project/scope.js";
import { memoryFile } from "../project/session-files.js";
import { isTooLarge, readText } from "../store/files.js";
import { isAt } from "../store/journal.js";
import { count } from "../text/display.js";
import { advance, destinationIn } from "./commit-memory.js";
import {
  type CommittedFiles,
  type FoldResult,
  filesInCommit,
  filesOnDisk,
  foldResult,
  type MemoryFiles,
  type PlannedFold,
  planFoldOfAll,
} from "./foldable.js";
import { foldOnDisk } from "./in-place.js";
import { leftToTool } from "./leave-commit.js";

const FOLD_BRANCH = "memnyx/fold";

/** Folds every committed session that is not still being written here. */
export async function foldCommitted(scope: Locked<RepositoryScope>, { onOwnBranch = false }): Promise<FoldResult> {
  const { repository, journal, store } = scope;
  if (!onOwnBranch) requireIdle(repository, "git memnyx fold");
  const refs = store.refs();
  const base = () => (onOwnBranch && refs.defaultTips[0]?.tip) || requireHead(repository);
  const files = onOwnBranch ? filesInCommit(scope, base()) : filesHere(scope);
  const stillOpen = journal.live().filter((record) => record.state === "open" && isAt(record, placeOf(scope)));
  const isReady = ({ id, marker }: Session) => marker.state !== "open" || !stillOpen.some((record) => record.id === id);
  const planned = await planFoldOfAll(scope, files, isReady);
  const result = onOwnBranch ? foldOnBranch(scope, planned, base()) : foldHere(scope, files, planned);
  const onWorkBranch = !onOwnBranch && repository.branch !== undefined && repository.branch !== refs.defaultBranch;
  if (onWorkBranch && result.files.length > 0 && refs.branches.some(({ remote }) => remote)) {
    result.warnings.push(
      "This is not the default branch: its pull request may now conflict with others over shared memory.",
    );
  }
  return result;
}

function messageOf({ sessions }: FoldPlan): string {
  return commitSubject(`fold ${count(sessions.length, "session")}`);
}

/** The files that a fold on the checked-out branch starts from. */
export function filesHere(scope: RepositoryScope): MemoryFiles | CommittedFiles {
  return scope.repository.managedBy ? filesOnDisk(scope) : filesInCommit(scope, requireHead(scope.repository));
}

/** Carries out a plan on the branch that is checked out. */
export function foldHere(
  scope: Locked<RepositoryScope>,
  files: MemoryFiles | CommittedFiles,
  planned: PlannedFold,
): FoldResult {
  const { repository } = scope;
  if (!("blobOf" in files)) {
    const leftOver =
      repository.managedBy && planned.files.size > 0 ? [leftToTool(repository.managedBy, "the fold")] : [];
    return foldOnDisk(scope, { ...planned, warnings: [...planned.warnings, ...leftOver] });
  }
  const commit = planned.files.size > 0 ? scope.apply(() => commitHere(scope, files, planned)) : undefined;
  return foldResult(planned, repository.branch, commit);
}

function commitHere(scope: Locked<RepositoryScope>, committed: CommittedFiles, planned: FoldPlan): string | undefined {
  const { repository } = scope;
  const [{ git }, head] = [repository, requireHead(repository)];
  const paths = [...planned.files.keys()];
  const inIndex = blobIds(
    git,
    paths.map((path) => `${INDEX_REVISION}:${path}`),
  );
  const withStagedEdits = paths.filter((path) => inIndex.get(`${INDEX_REVISION}:${path}`) !== committed.blobOf(path));
  const at = readVersions(git, [INDEX_REVISION], withStagedEdits);
  const withEdits = (path: string, edited: string | undefined) =>
    keepEdits(path, committed.read(path), edited, planned.files.get(path) ?? "");
  const working = new Map(paths.map((path) => [path, withEdits(path, readText(memoryFile(scope, path)))]));
  const staged = withStagedEdits.map((path) => [path, withEdits(path, at(INDEX_REVISION, path))] as const);
  const differs = ([path, text]: readonly [string, string]) => !sameText(text, planned.files.get(path));

  const commit = buildCommit(git, head, planned.files, messageOf(planned), scope.config.commit);
  if (!commit) return undefined;
  advance(scope, destinationIn(scope, repository, head), commit, messageOf(planned), {
    working,
    edited: [...working, ...staged].filter(differs).map(([path]) => path),
    staged: new Map(staged.filter(differs).map(([path, text]) => [path, writeBlob(git, path, text)])),
  });
  return commit.id;
}

/** The user's uncommitted edits to a shared file stay, uncommitted, on top of the fold. */
function keepEdits(path: string, committed: string | undefined, edited: string | undefined, folded: string): string {
  if (edited === undefined || edited === committed) return folded;
  // A checkout may have other line endings than the commit.
  const likeEdited = (text: string) => (edited.includes("\r\n") ? plainText(text).replaceAll("\n", "\r\n") : text);
  const { text, conflicts } = merge(likeEdited(committed ?? ""), edited, likeEdited(folded));
  if (conflicts.length === 0 && !isTooLarge(text)) return text;
  throw new MemnyxError(
    "conflict",
    `${path} has uncommitted edits that the fold collides with.`,
    "Commit or stash them, then run `git memnyx fold`.",
  );
}

function foldOnBranch(scope: Locked<RepositoryScope>, planned: PlannedFold, base: string): FoldResult {
  const commit = planned.files.size > 0 ? scope.apply(() => commitOnBranch(scope, base, planned)) : undefined;
  return foldResult(planned, FOLD_BRANCH, commit);
}

function commitOnBranch(scope: Locked<RepositoryScope>, base: string, planned: FoldPlan): string | undefined {
  const { git } = scope.repository;
  const holder = listWorktrees(scope.repository).find(({ branch }) => branch === FOLD_BRANCH);
  if (holder)
    throw new MemnyxError(
      "busy",
      `${FOLD_BRANCH} is checked out in ${holder.root}.`,
      "Switch that worktree to another branch, or fold there without --branch.",
    );

  const commit = buildCommit(git, base, planned.files, messageOf(planned), scope.config.commit);
  const existing = localBranch(scope.store.refs(), FOLD_BRANCH)?.tip;
  const shape = (id: string) => git.run(["log", "-1", "--no-notes", "--format=%T %P %B", id, "--"]);
  if (!commit || (existing && shape(existing) === shape(commit.id))) return existing;
  moveRef(git, `refs/heads/${FOLD_BRANCH}`, existing, commit.id, messageOf(planned));
  return commit.id;
}
