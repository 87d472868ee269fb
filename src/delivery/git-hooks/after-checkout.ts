import { existsSync } from "node:fs";
import { join } from "node:path";
import { newOpening, placeOf, rememberedDefaultBranch } from "../../project/places.js";
import { type Locked, type RepositoryScope, withScopeLock } from "../../project/scope.js";
import { readSessionFile } from "../../project/session-files.js";
import { isOnReusedName } from "../../project/stores/reused-branches.js";
import { hasUnseenFile } from "../../sessions/hand-edits.js";
import { park } from "../../sessions/parking.js";
import { isAt, type Place, type SessionRecord } from "../../store/journal.js";
import { pathWithin } from "../../store/paths.js";
import { count } from "../../text/display.js";
import { noticeEditsLeftBehind } from "./committed-edits.js";
import { followWork, type Move } from "./follow-work.js";
import { HOOK_WAIT_MS, type HookOutcome } from "./outcome.js";

/**
 * Opens or resumes the session of the branch that is now checked out. In the common case it calls no git.
 * `previous` is the commit that was checked out, all zeros in a new worktree, and `lastMove` is HEAD's last reflog message.
 */
export async function afterCheckout(scope: RepositoryScope, previous: string, lastMove: string): Promise<HookOutcome> {
  if (scope.repository.operation) return { lines: [] };
  const here = placeOf(scope);
  const [, left] = /^checkout: moving from (\S+) to /.exec(lastMove) ?? [];
  const move = { left: left === previous ? null : left, previous };
  if (move.left !== undefined) await noticeEditsLeftBehind(scope, { ...here, branch: move.left }, previous);

  const wasParked = new Set(scope.journal.live().flatMap(({ id, parked }) => (parked ? id : [])));
  const needsCare = (record: SessionRecord) =>
    mayHaveMoved(scope, record, here) ||
    isOutOfPlace(scope, record, here) ||
    (isAt(record, here) ? isOnReusedName(scope, record) : record.workMovedTo?.includes(move.left ?? ""));

  const warnings = scope.journal.live().some(needsCare)
    ? await withScopeLock(scope, (locked) => putInPlace(locked, here, move), HOOK_WAIT_MS)
    : [];
  if (!scope.store.hasOptedIn()) return { lines: warnings };
  const parked = scope.journal.live().filter(({ id, parked, entries }) => parked && entries > 0 && !wasParked.has(id));
  const news = [openSession(scope, here, /^0+$/.test(previous)) ?? [], parked.map(parkedNotice)].flat();
  return { lines: [...(news.length > 0 ? [news.join("; ")] : []), ...warnings] };
}

function describe({ id, entries }: SessionRecord): string {
  return `${id} (${count(entries, "entry", "entries")})`;
}

function parkedNotice(record: SessionRecord): string {
  return `parked ${describe(record)} until you return to ${record.branch ?? "a detached HEAD"} or \`start --resume\` it`;
}

/** Parks the sessions that the user has left, and brings back those of this branch. Says what it could not do. */
async function putInPlace(scope: Locked<RepositoryScope>, here: Place, move: Move): Promise<string[]> {
  const { journal, repository } = scope;
  if (journal.live().some((record) => mayHaveMoved(scope, record, here))) {
    scope.store.followBranches(scope, scope.store.refs(), { nameMayBeReused: true });
  }
  scope.store.leaveReusedBranches(scope);
  followWork(scope, here, move);
  const outOfPlace = () => journal.live().filter((record) => isOutOfPlace(scope, record, here));
  const awaited = outOfPlace()
    .filter((record) => isAt(record, here) && (record.parked || record.worktree !== here.worktree))
    .map(({ id }) => id);
  const warnings = await noticeHandEdits(
    scope,
    outOfPlace().filter((record) => !record.parked && hasUnseenFile(scope, record)),
  );
  for (const record of outOfPlace().filter((one) => !isAt(one, here))) {
    if (park(scope, repository, record).isStaged) warnings.push(stagedWarning(scope, record));
  }
  const arriving = journal.live().filter(({ id }) => awaited.includes(id));
  if (arriving.length === 0) return warnings;
  return [...warnings, ...(await (await import("../../sessions/unparking.js")).bringBack(scope, arriving))];
}

async function noticeHandEdits(scope: Locked<RepositoryScope>, edited: SessionRecord[]): Promise<string[]> {
  if (edited.length === 0) return [];
  const { describeProblem, noticeEdits } = await import("../../sessions/notice.js");
  return (await noticeEdits(scope, scope.repository, edited)).map(describeProblem);
}

/** Its file is here and its branch is not; or its branch is here, and the file is not as the journal has it. */
function isOutOfPlace(scope: RepositoryScope, record: SessionRecord, here: Place): boolean {
  const { id, parked, committed, text, worktree } = record;
  if (!isAt(record, here)) {
    // Only a file in the work tree rides along to another branch, so the store is not asked where its files are.
    return worktree === here.worktree && !parked && existsSync(pathWithin(scope.here.root, scope.layout.session(id)));
  }
  // A file that went from this very worktree was stashed or cleaned away, and writing it would make `git stash pop` fail.
  const isElsewhere = worktree !== here.worktree && !committed && readSessionFile(scope, id) !== text;
  return parked || isElsewhere || hasUnseenFile(scope, record);
}

/** Renaming a branch moves its log, so the log's presence rules a rename out without asking git. */
function mayHaveMoved({ repository }: RepositoryScope, record: SessionRecord, here: Place): boolean {
  if (isAt(record, here) || (record.worktree !== here.worktree && !record.parked)) return false;
  return (
    record.earlierBranches !== undefined ||
    !existsSync(join(repository.commonDir, "logs/refs/heads", record.branch ?? ""))
  );
}

function stagedWarning({ layout }: RepositoryScope, { id, branch }: SessionRecord): string {
  return `${layout.session(id)} is staged, and belongs to ${branch ?? "another checkout"}. Unstage it before you commit here.`;
}

function openSession(scope: RepositoryScope, here: Place, isNewWorktree: boolean): string | undefined {
  const atHome = scope.journal.live().filter((record) => isAt(record, here));
  const open = atHome.filter(({ state }) => state === "open");
  if (open.length > 0) return `resumed session ${open.map(describe).join(", ")}`;
  // A look at an old commit is no piece of work, but a new worktree on a detached HEAD is.
  if (here.branch === null && !isNewWorktree) return undefined;
  if (here.branch === (rememberedDefaultBranch(scope) ?? scope.store.refs().defaultBranch)) return undefined;
  const finalized = atHome.findLast(({ state }) => state === "finalized");
  if (finalized) return `session ${finalized.id} is finalized; a new entry opens its successor`;

  const opened = scope.journal.opening(here);
  if (opened) return `resumed session ${opened.id}`;
  const opening = newOpening(scope);
  scope.journal.setOpening(here, opening);
  return `opened session ${opening.id}`;
}
