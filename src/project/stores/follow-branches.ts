import { type ReflogEntry, readReflogs, renameIn } from "../../git/history/reflog.js";
import { type Branch, localBranch, type Refs } from "../../git/refs.js";
import { isAt, type Opening, type SessionRecord } from "../../store/journal.js";
import { placeOf } from "../places.js";
import type { Locked, RepositoryScope, Scope } from "../scope.js";
import { hasSessionFile } from "../session-files.js";
import { leaveReusedBranches } from "./reused-branches.js";

// No hook fires for `git branch -m`, and none need have fired for `git switch -c`: both are worked out afterwards.

export function followBranches(scope: Locked<RepositoryScope>, refs: Refs, { nameMayBeReused = false } = {}): void {
  followRenames(scope, refs, nameMayBeReused);
  leaveReusedBranches(scope);
  if (scope.here.managedBy) followToTool(scope);
  else followToNewBranch(scope, refs);
  followOffDefaultBranch(scope, refs);
}

/** A session that was under way on a branch when jj or GitButler took the work tree over goes on there. */
function followToTool(scope: Locked<RepositoryScope>): void {
  const here = placeOf(scope);
  const isUnderWay = (record: SessionRecord) =>
    record.worktree === here.worktree && !isAt(record, here) && (record.state === "open" || !record.committed);
  for (const record of scope.journal.live().filter(isUnderWay)) {
    if (hasSessionFile(scope, record.id)) scope.journal.save({ ...record, ...here });
  }
}

function followRenames(scope: Locked<RepositoryScope>, refs: Refs, nameMayBeReused: boolean): void {
  const { journal, repository } = scope;
  const isSuspect = ({ branch }: Opening) =>
    branch !== null &&
    (localBranch(refs, branch) ? nameMayBeReused && branch === repository.branch : branch !== repository.branch);
  const records = journal.live().filter(isSuspect);
  const openings = journal.openings().filter(isSuspect);
  if (records.length + openings.length === 0) return;

  const locals = refs.branches.filter(({ remote }) => !remote);
  const logs = readReflogs(
    repository.git,
    locals.map(({ ref }) => ref),
  );
  const renamed = (home: Opening) => {
    const stillExists = localBranch(refs, home.branch) !== undefined;
    return locals.find(({ ref, name }) => name !== home.branch && wasRenamed(logs.get(ref) ?? [], home, stillExists))
      ?.name;
  };
  for (const record of records) {
    const branch = renamed(record);
    if (branch) journal.save({ ...record, branch });
  }
  for (const opening of openings) {
    const branch = renamed(opening);
    if (branch) journal.setOpening({ ...opening, branch }, { ...opening, branch });
    if (branch || !localBranch(refs, opening.branch)) journal.setOpening(opening, undefined);
  }
}

/** A name can be used again, so the rename must be of the very branch that the session was opened on. */
function wasRenamed(log: readonly ReflogEntry[], home: Opening, stillExists: boolean): boolean {
  const rename = log.findIndex(({ message }) => renameIn(message)?.from === home.branch);
  if (rename < 0) return false;
  const sameBranch = home.base === null || log.slice(rename).some(({ commit }) => commit === home.base);
  return sameBranch && (!stillExists || (log[rename]?.time ?? 0) * 1000 >= Date.parse(home.openedAt));
}

function followToNewBranch(scope: Locked<RepositoryScope>, refs: Refs): void {
  const here = placeOf(scope);
  const { branch } = here;
  if (branch === null || branch === refs.defaultBranch) return;
  const open = scope.journal.live().filter(({ state }) => state === "open");
  if (open.some((record) => isAt(record, here))) return;
  const follows = (record: SessionRecord) =>
    record.worktree === here.worktree &&
    !record.parked &&
    (record.earlierBranches?.includes(branch) === false || wasMovedHere(scope, refs, record));
  for (const record of open.filter(follows)) scope.journal.save({ ...record, branch, earlierBranches: undefined });
}

/** The user has committed its file here, as after moving work with a stash, and never on its own branch. */
function wasMovedHere({ here, layout, store }: Scope, refs: Refs, { id, branch, committed }: SessionRecord): boolean {
  const own = localBranch(refs, branch)?.tip;
  const holdsIt = (commit: string | undefined) => store.committedText(layout.session(id), commit) !== undefined;
  return !committed && own !== undefined && holdsIt(here.head) && !holdsIt(own);
}

/** A session that was finalized on the default branch goes with its commit, when the user moves that to a new branch. */
function followOffDefaultBranch({ journal, store, layout }: Locked, refs: Refs): void {
  const finalized = journal
    .live()
    .filter(({ state, branch }) => state === "finalized" && branch === refs.defaultBranch);
  for (const record of finalized) {
    const holdsIt = ({ tip }: Branch) => store.committedText(layout.session(record.id), tip) !== undefined;
    const newer = refs.branches.filter(
      ({ name, remote }) => !remote && record.earlierBranches?.includes(name) === false,
    );
    const [only, ...others] = newer.length === 0 || refs.defaultTips.some(holdsIt) ? [] : newer.filter(holdsIt);
    if (only && others.length === 0) journal.save({ ...record, branch: only.name, earlierBranches: undefined });
  }
}
