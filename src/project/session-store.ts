import type { PullRequest } from "../forge/gh.js";
import type { Refs } from "../git/refs.js";
import type { Repository } from "../git/repository.js";
import type { Marker, NewMarker, State } from "../model/session/marker.js";
import type { Session } from "../model/session/session.js";
import type { Opening, SessionRecord } from "../store/journal.js";
import type { Lock } from "../store/lock.js";
import type { Checkout, Locked, Scope } from "./scope.js";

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
  /** The folder that memory paths are relative to. */
  rootOf(checkout: Checkout): string;
  /** This one first. */
  checkouts(): Checkout[];
  refs(): Refs;
  /** Gives a new session its id and its first marker. */
  begin(start: SessionStart): { opening: Opening; marker: NewMarker };
  /** Moves sessions to the branches that the user has since renamed theirs to, or created. */
  followBranches(scope: Locked, refs: Refs, options?: { nameMayBeReused?: boolean }): void;
  /** Takes sessions off a branch that was deleted and made anew under the same name. It starts no git. */
  leaveReusedBranches(scope: Locked): void;
  /** Whether the caller may write to this open session without naming it. */
  mayWrite(record: SessionRecord): boolean;
  /** Whether `start` or an agent's hook may take this open session up without naming it. */
  mayResume(record: SessionRecord): boolean;
  /** The session as this store writes one that has just been finalized or resumed. */
  inOwnForm(session: Session): Session;
  /** Puts a session's file where this store keeps those of that state, and returns its path. */
  shelve(lock: Lock, id: string, state: State): string;
  /** Says where a session is that git does not carry. */
  whereabouts(path: string): string;
}

/** What git knows of the memory files. */
export interface FileHistory {
  /** The repository whose commits carry them. */
  carrier: Repository | undefined;
  committedText(path: string, commit: string | undefined): string | undefined;
  /** Whether git is in the middle of changing them there, as in a rebase. They then say nothing of what their author wants. */
  isBeingRewritten(checkout: Checkout): boolean;
  /** Whether the last commit that touched the session's file, up to `tip`, deleted it on purpose. */
  wasDeletedByCommit(record: SessionRecord, tip: string | undefined): boolean;
  /** Whether a stash has taken changes to this file away. Writing the file meanwhile would make `git stash pop` fail. */
  isStashed(path: string): boolean;
}

/** A scope before its store is chosen. */
export type ScopeWithoutStore<S extends Scope = Scope> = Omit<S, "store">;
