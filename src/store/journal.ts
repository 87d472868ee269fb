import { existsSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { State } from "../model/session/marker.js";
import type { Apply } from "./dry-run.js";
import { listFolder, readJson } from "./files.js";
import { deleteFile } from "./retry.js";
import { writeAtomically } from "./writes.js";

export const JOURNAL_FORMAT = 1;

/** Where a session is at home. A branch's session goes wherever the branch is checked out. */
export interface Place {
  /** Null on a detached HEAD. */
  branch: string | null;
  /** See `worktreeId`. */
  worktree: string;
}

/** A session that a hook has opened and that has no file yet. */
export interface Opening extends Place {
  id: string;
  openedAt: string;
  /** The commit that was checked out. */
  base: string | null;
}

export interface Work {
  patches: string[];
  /** The patch id of all the work together, as a squash would have it. */
  whole: string | null;
  /** The same, file by file, as a squash that holds other work too would have it. */
  files: string[];
  /** The paths that it touches, which rule most commits out without a diff. */
  paths: string[];
}

/** This clone's copy of a session, and what it knows of the session's way. */
export interface SessionRecord extends Opening {
  format: typeof JOURNAL_FORMAT;
  /** The latest version of the file. */
  text: string;
  // These three repeat the text, so that a hook can decide without parsing it.
  state: State;
  target: string | null;
  /** How many it has. */
  entries: number;
  /** The file as it was last seen in the work tree. */
  observed: string | null;
  /** Hashes of earlier versions, to recognise one that git puts back. */
  versions: string[];
  /** Its file was taken out of the work tree, to be brought back with its branch. */
  parked: boolean;
  /** Whether `text`, as it is, was ever seen in a commit. */
  committed: boolean;
  /** The default branch's tip before the session existed: older history cannot concern it. */
  floor: string | null;
  /** The agent sessions for which this is the current session. */
  callers: string[];
  /** Of a session begun on no work branch: the branches there were. It follows the user to any other. */
  earlierBranches?: string[];
  /** The folder of the journal that stored it last. */
  savedIn?: string;
  /** Its branch was deleted, and the name has since been given to another. */
  formerBranch?: string;
  /** The branches that its work may have moved to when it was parked. A detached HEAD is "". */
  workMovedTo?: string[];
  /** `start --for` named its target. Any other target may be a guess. */
  targetWasNamed?: boolean;
  /** The standard sections that it was without while it was open. They do not count as left empty. */
  omittedSections?: string[];
  /** The entries that its brief showed: id to a hash of the content. */
  loaded?: Record<string, string>;
  work?: Work;
  pullRequest?: { number: number; state: "open" | "closed" | "merged"; headCommit: string | null };
  rescuedTo?: string[];
  /** The remote refs whose push was stopped for it. */
  stoppedPushes?: string[];
  /** A hook has said that it is stranded. */
  announced?: boolean;
  /** Why it is on the closed shelf. */
  closedAs?: "landed" | "abandoned" | "empty";
}

export interface SavedAt {
  /** In milliseconds since 1970. */
  time: number;
  isExact: boolean;
}

/** What may be done with a journal without the lock. An opening is a file of its own, which a hook writes at once. */
export type JournalReader = Omit<Journal, "save" | "prune" | "addForgotten" | "refresh">;

type JournalFolder = "journal" | "journal-closed" | "opened";

/**
 * The second copy of every session, in the git common dir, where it outlives any worktree and branch. Closed sessions
 * have their own shelf, which no hook reads.
 */
export class Journal {
  /** Set where `.git` is read-only. The work tree is then the only place that a write can go. */
  readOnly = false;
  readonly #folder: string;
  readonly #apply: Apply;
  /** The writes that could not be stored. They last for this process. */
  readonly #unsaved = new Map<string, object | undefined>();
  readonly #lastRead = new Map<string, object | undefined>();
  readonly #listed = new Map<JournalFolder, string[]>();

  constructor(stateDir: string, apply: Apply) {
    this.#folder = stateDir;
    this.#apply = apply;
  }

  /** Makes a change that needs a writable `.git`, and skips it where there is none. */
  readonly applyInGitDir: Apply = (change) => (this.readOnly ? undefined : this.#apply(change));

  /** Where a memory file is written before it is renamed into place, so that a crash leaves nothing in the work tree. */
  scratchDir(): string | undefined {
    return this.readOnly ? undefined : join(this.#folder, "scratch");
  }

  warnings(): string[] {
    return this.readOnly
      ? [".git is read-only here, so there is no second copy yet: only the file in the work tree."]
      : [];
  }

  liveIds(): string[] {
    return this.live().map(({ id }) => id);
  }

  /** Each record is read once. Call this when another process may have written since, as on taking the lock. */
  refresh(): void {
    this.#lastRead.clear();
    this.#listed.clear();
  }

  live(): SessionRecord[] {
    return this.#all<SessionRecord>("journal");
  }

  closed(): SessionRecord[] {
    return this.#all<SessionRecord>("journal-closed").filter(({ id }) => !this.#has("journal", id));
  }

  /** Without reading the records. */
  closedIds(): readonly string[] {
    return this.#names("journal-closed");
  }

  /** When a live record was last stored. In a copy of the clone, a file's time says only when it was copied. */
  savedAt(id: string): SavedAt | undefined {
    const time = statSync(this.#path("journal", id), { throwIfNoEntry: false })?.mtimeMs;
    return time === undefined ? undefined : { time, isExact: this.get(id)?.savedIn === this.#folder };
  }

  /** Deletes a closed record for good. */
  prune(id: string): void {
    this.#write("journal-closed", id, undefined);
  }

  get(id: string): SessionRecord | undefined {
    return this.#read<SessionRecord>("journal", id) ?? this.#read<SessionRecord>("journal-closed", id);
  }

  has(id: string): boolean {
    return this.#has("journal", id) || this.#has("journal-closed", id);
  }

  /** Puts a record on the shelf that its `closedAs` calls for. The new copy is written before the old one goes. */
  save(record: SessionRecord): SessionRecord {
    const [shelf, other] = record.closedAs
      ? (["journal-closed", "journal"] as const)
      : (["journal", "journal-closed"] as const);
    this.#write(shelf, record.id, { ...record, savedIn: this.#folder });
    this.#write(other, record.id, undefined);
    return record;
  }

  opening(place: Place): Opening | undefined {
    return this.#read<Opening>("opened", placeKey(place));
  }

  openings(): Opening[] {
    return this.#all<Opening>("opened");
  }

  setOpening(place: Place, opening: Opening | undefined): void {
    this.#write("opened", placeKey(place), opening);
  }

  /** The ids that `forget` has purged. Nothing may restore them. */
  forgotten(): Set<string> {
    return new Set(readJson<string[]>(join(this.#folder, "forgotten.json")));
  }

  addForgotten(id: string): void {
    const ids = JSON.stringify([...this.forgotten().add(id)]);
    this.applyInGitDir(() => writeAtomically(join(this.#folder, "forgotten.json"), ids, { durable: true }));
  }

  /** The files on the live shelf that are not records of ours. */
  damaged(): string[] {
    const names = this.#names("journal").filter((name) => !this.#read("journal", name));
    return names.map((name) => this.#path("journal", name));
  }

  #path(shelf: JournalFolder, name: string): string {
    return [this.#folder, shelf, `${name}.json`].join(sep);
  }

  #has(shelf: JournalFolder, name: string): boolean {
    const key = `${shelf}/${name}`;
    return this.#unsaved.has(key) ? this.#unsaved.get(key) !== undefined : existsSync(this.#path(shelf, name));
  }

  #names(shelf: JournalFolder): string[] {
    const names = this.#listed.get(shelf) ?? this.#list(shelf);
    this.#listed.set(shelf, names);
    return names;
  }

  #list(shelf: JournalFolder): string[] {
    const stored = listFolder(join(this.#folder, shelf)).flatMap((file) => /^(.+)\.json$/s.exec(file)?.[1] ?? []);
    const unsaved = [...this.#unsaved.keys()].filter((key) => key.startsWith(`${shelf}/`));
    return [...new Set([...stored, ...unsaved.map((key) => key.slice(shelf.length + 1))])].sort();
  }

  #all<T extends Opening>(shelf: JournalFolder): T[] {
    return this.#names(shelf).flatMap((name) => this.#read<T>(shelf, name) ?? []);
  }

  #read<T extends Opening>(shelf: JournalFolder, name: string): T | undefined {
    const key = `${shelf}/${name}`;
    const source = this.#unsaved.has(key) ? this.#unsaved : this.#lastRead;
    if (!source.has(key)) source.set(key, readJson<T>(this.#path(shelf, name)));
    const value = source.get(key) as T | undefined;
    return typeof value?.id === "string" ? value : undefined;
  }

  #write(shelf: JournalFolder, name: string, value: object | undefined): void {
    this.#lastRead.delete(`${shelf}/${name}`);
    this.#listed.delete(shelf);
    const isStored = this.applyInGitDir(() => {
      if (value === undefined) deleteFile(this.#path(shelf, name));
      else writeAtomically(this.#path(shelf, name), JSON.stringify(value), { durable: shelf !== "opened" });
      return true;
    });
    if (!isStored) this.#unsaved.set(`${shelf}/${name}`, value);
  }
}

export function isAt(home: Place, place: Place): boolean {
  return home.branch === place.branch && (home.branch !== null || home.worktree === place.worktree);
}

function placeKey({ branch, worktree }: Place): string {
  const key = encodeURIComponent(branch === null ? `:${worktree}` : branch).replaceAll("*", "%2A");
  // A file name has 255 bytes. Two branches that agree at both ends only share an empty session's id.
  return key.length > 200 ? `${key.slice(0, 100)}${key.slice(-100)}` : key;
}

export function isGivenUp(record: SessionRecord | undefined): boolean {
  return record?.state === "abandoned" || record?.closedAs === "abandoned";
}
