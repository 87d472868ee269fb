import { attempt, type MemnyxError } from "../../errors.js";
import { isAncestor } from "../../git/history/commits.js";
import { addToNotes, commitsNoting, mergeNotes, notesTip, readNotes } from "../../git/history/notes.js";
import { type GitResult, gitFailure } from "../../git/run.js";
import { commitSubject } from "../../model/session/commit-message.js";
import { abandonedLine, NOTES_REF, readNote } from "../../model/session/note.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isGivenUp } from "../../store/journal.js";
import { oneLine } from "../../text/display.js";

export interface SyncNotesResult {
  remote: string;
  /** Whether the remote had notes that this clone lacked. */
  fetched: boolean;
  /** Whether this clone had notes that the remote lacked. */
  pushed: boolean;
}

const MAX_ROUNDS = 10;
/** The exit status of `git ls-remote --exit-code`. */
const NO_SUCH_REF = 2;

/** For `notes.push`. Says what went wrong, and never stops the push. */
export function syncBeforePush(scope: RepositoryScope, remote: string): string[] {
  if (notesTip(scope.repository.git) === undefined) return [];
  const { fault } = attempt(() => exchangeNotes(scope, remote, scope.config.notes.timeoutSeconds));
  return fault ? [`the notes were not shared (${oneLine(fault.message)}). \`git memnyx notes sync\` tries again.`] : [];
}

export function exchangeNotes(scope: RepositoryScope, remote: string, seconds: number): SyncNotesResult {
  const { git } = scope.repository;
  const deadline = Date.now() + seconds * 1000;
  const inTime = (args: string[]) => git.attempt(args, { timeoutMs: Math.max(1, Math.ceil(deadline - Date.now())) });
  let fetched = false;
  let refusal: { theirs: string | undefined; error: MemnyxError } | undefined;
  for (let round = 1; ; round++) {
    const theirs = fetchNotes(scope, remote, inTime);
    // A push is worth another try only when it lost to someone else's.
    if (refusal && (refusal.theirs === theirs || round > MAX_ROUNDS)) throw refusal.error;
    if (theirs && mergeNotes(git, theirs) > 0) fetched = true;
    markAbandoned(scope);
    const ours = notesTip(git);
    if (ours === undefined || ours === theirs) return { remote, fetched, pushed: false };
    const args = ["push", "--no-follow-tags", "--no-recurse-submodules", "--", remote, `${ours}:${NOTES_REF}`];
    const result = inTime(args);
    if (result.status === 0) return { remote, fetched, pushed: true };
    refusal = { theirs, error: gitFailure(args, result) };
  }
}

/** To a ref of its own, and past any refspec in the config: a forced one would destroy the notes not yet pushed. */
function fetchNotes({ repository, env }: RepositoryScope, remote: string, run: (args: string[]) => GitResult) {
  const incoming = `refs/memnyx/incoming-notes-${env.randomHex(8)}`;
  const plain = ["--refmap=", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
  const args = ["fetch", "--quiet", "--no-auto-gc", ...plain, "--", remote, `+${NOTES_REF}:${incoming}`];
  let result = run(args);
  if (result.status !== 0) {
    const { status } = run(["ls-remote", "--exit-code", "--", remote, NOTES_REF]);
    if (status === NO_SUCH_REF) return undefined;
    // Another clone may have pushed the first notes just now.
    if (status === 0) result = run(args);
  }
  if (result.status !== 0) throw gitFailure(args, result);
  const tip = repository.git.run(["rev-parse", "--verify", incoming]);
  repository.git.run(["update-ref", "-d", incoming]);
  return tip;
}

/** Otherwise `check` in CI would go on asking for a session that only this clone knows to be given up. */
function markAbandoned({ repository: { git }, journal }: RepositoryScope): void {
  const givenUp = [...journal.live(), ...journal.closed()].filter(isGivenUp).map(({ id }) => id);
  const tip = givenUp.length > 0 ? notesTip(git) : undefined;
  if (tip === undefined) return;
  const notes = [...readNotes(git, tip, commitsNoting(git, tip, givenUp))];
  const marks = notes.map(([commit, { text }]): [string, string[]] => {
    const named = readNote(text).filter(({ id }) => givenUp.includes(id));
    return [commit, named.map(({ id }) => abandonedLine(id))];
  });
  addToNotes(git, new Map(marks), commitSubject("mark abandoned sessions"));
}

/** Fetches nothing, so notes that the remote has beyond ours may turn out to hold ours already. */
export function previewExchange({ repository: { git } }: RepositoryScope, remote: string): SyncNotesResult {
  const theirs = git.run(["ls-remote", "--", remote, NOTES_REF]).split("\t")[0] || undefined;
  const ours = notesTip(git);
  const lacks = (holder: string | undefined, tip: string | undefined) =>
    tip !== undefined && (!holder || !isAncestor(git, tip, holder));
  return { remote, fetched: lacks(ours, theirs), pushed: lacks(theirs, ours) };
}
