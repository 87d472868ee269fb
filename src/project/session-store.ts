import type { Caller } from "../agents/caller.js";
import type { PullRequest } from "../forge/gh.js";
import type { Commit } from "../git/history/commit-graph.js";
import type { CommitRange } from "../git/history/commits.js";
import type { AddingCommit } from "../git/history/messages.js";
import type { GitObject } from "../git/objects.js";
import type { Refs } from "../git/refs.js";
import type { ForkChange } from "../git/trees.js";
import type { Marker, NewMarker, State } from "../model/session/marker.js";
import type { Session } from "../model/session/session.js";
import type { Opening, SessionRecord } from "../store/journal.js";
import type { Lock } from "../store/lock.js";
import type { Checkout, Locked, Scope } from "./scope.js";

export interface PullRequestLookup {
  /** The pull request of the branch that is checked out here. */
  pullRequest: PullRequest | undefined;
  /** What could not be asked. */
  warnings: string[];
}

/** What is known of a session that is about to begin. */
export interface SessionStart {
  refs: Refs;
  pullRequest: PullRequest | undefined;
  /** The marker of the last session that was finalized here. */
  previous: Marker | undefined;
  workstream: string | undefined;
}

/**
 * Where a scope's sessions are kept. It is chosen once, when the scope is opened: a repository's work tree, its git
 * directory (`--local`), or a plain folder. The three are in `stores/`.
 */
export interface SessionStore extends FileHistory {
  committed: CommittedMemory;
  ownership: Ownership;
  /** What a user types here to run memnyx. */
  program: string;
  /** Whether this checkout has opted in to memnyx. */
  hasOptedIn(): boolean;
  /** Reads this checkout again, if another process may have committed since the scope was opened. */
  catchUp(): void;
  /** The folder that memory paths are relative to. */
  rootOf(checkout: Checkout): string;
  /** This one first. */
  checkouts(): Checkout[];
  refs(): Refs;
  /** Whether a branch could have this name here. */
  isBranchName(name: string): boolean;
  lookUpPullRequest(refs?: Refs): PullRequestLookup;
  /** Gives a new session its id and its first marker. */
  begin(start: SessionStart): { opening: Opening; marker: NewMarker };
  /** Moves sessions to the branches that the user has since renamed theirs to, or created. */
  followBranches(scope: Locked, refs: Refs, options?: { nameMayBeReused?: boolean }): void;
  /** Takes these sessions, or all, off a branch that was deleted and made anew under the same name. It seldom starts git. */
  leaveReusedBranches(scope: Locked, records?: readonly SessionRecord[]): void;
  /** The session as this store writes one that has just been finalized or resumed. */
  inOwnForm(session: Session): Session;
  /** Puts a session's file where this store keeps those of that state, and returns its path. */
  shelve(lock: Lock, id: string, state: State): string;
  /** Says where a session is that git does not carry. */
  whereabouts(path: string): string;
}

/** Which agent an open session belongs to. */
export interface Ownership {
  /** Whether the caller may write to it without naming it. */
  mayWrite(record: SessionRecord): boolean;
  /** Whether `start` or an agent's hook may take it up without naming it. */
  mayResume(record: SessionRecord): boolean;
  /** Whether the brief offers it to this reader, who may have a session already. */
  isOffered(id: string, reader: { hasBegun: boolean; session: string | undefined }): boolean;
  /** The agent to name in a new session if the caller does not say who it is. */
  lastAgent(): Caller | undefined;
  /** Runs `claim` where an agent gets the open session just by starting work. */
  onArrival(claim: () => Promise<void>): Promise<void>;
}

/** What a writer must know about how git has changed the memory files. */
export interface FileHistory {
  /** Whether commits carry the files to others. */
  isShared: boolean;
  committedText(path: string, commit: string | undefined): string | undefined;
  /** Whether this checkout has the file, and in a version that its head lacks. */
  hasUncommittedFile(path: string): boolean;
  /** Whether git is in the middle of changing them there, as in a rebase. They then say nothing of what their author wants. */
  isBeingRewritten(checkout: Checkout): boolean;
  /** Whether that checkout may have session files that memnyx has not written, and can be searched for them now. */
  mayHaveNewFiles(checkout: Checkout): boolean;
  /** Whether the last commit that touched the session's file, up to `tip`, deleted it on purpose. */
  wasDeletedByCommit(record: SessionRecord, tip: string | undefined): boolean;
  /** Whether a stash has taken changes to this file away. Writing the file meanwhile would make `git stash pop` fail. */
  isStashed(path: string): boolean;
}

/** What a reader can learn from the commits that carry the memory files. Where none do, every list is empty. */
export interface CommittedMemory {
  /** The files in git's index, each with its blob unless the work tree differs. */
  indexed(): Promise<Map<string, string | undefined>>;
  /** How far the files alone show these entries to have come. `isIn` says whether a blob holds an entry. */
  firstLook<E extends FiledEntry>(
    entries: readonly E[],
    refs: Refs,
    isIn: (blob: string, entry: E) => Promise<boolean>,
  ): Promise<FirstLook<E>>;
  /** Whether a file that has this blob in the index's list, or none, has yet to be committed. */
  awaitsCommit(blob: string | undefined): boolean;
  objects(blobs: readonly string[]): Map<string, GitObject>;
  /** By path. A partial clone gives only those that it has fetched. */
  textsAt(commit: string, paths: readonly string[]): Map<string, string>;
  /** The sessions on the default branch, by folder name alone. */
  landedIds(refs: Refs): Set<string>;
  /** A text that changes whenever an entry lands. */
  landedState(): string;
  /** The journal's records of the sessions that no commit may have. */
  recordsBeyondCommits(): SessionRecord[];
  /** The commits that change the memory folder, or the file that `path` names, children first. */
  commits(range: CommitRange): Commit[];
  /** What `tip` has changed since it left `base`. A shallow clone may show no fork, and all that `tip` has then counts as added. */
  changesSince(base: string, tip: string): ForkChange[];
  /** What the default branch has changed since this one left it. */
  changesAhead(refs: Refs): ForkChange[];
  /** The commits of the default branch's own line that add files, newest first. See `commitsAdding`. */
  landings(tip: string, since: string | undefined): { commits: AddingCommit[] | undefined; reachesSince: boolean };
}

interface FiledEntry {
  id: string;
  origin: { path: string; session?: string | undefined };
}

export interface FirstLook<E> {
  /** By id. */
  deliveries: Map<string, "landed" | "pushed" | "committed" | "uncommitted">;
  /** The entries whose sessions may know better. */
  onTheirWay: E[];
}

/** A scope before its store is chosen. */
export type ScopeWithoutStore<S extends Scope = Scope> = Omit<S, "store">;
