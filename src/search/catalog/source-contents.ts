import type { Citation } from "../../model/entry/citations.js";
import type { Entry } from "../../model/entry/entry.js";
import type { Member } from "../../model/roster.js";
import type { Anchor } from "../../model/session/anchor.js";
import type { State } from "../../model/session/marker.js";
import type { FoldRecordLine } from "../../model/shared/fold-record.js";
import type { Contribution, Workstream } from "../../model/shared/workstream.js";

// What readers work with. All of it is plain data, so that it can be cached and read back without a parser.

/** Where a record stands. All but the first two mean that it does not hold. */
export type RecordStatus = "accepted" | "proposed" | "superseded" | "rejected" | "deprecated";

export function isRetired({ status }: { status?: RecordStatus | null | undefined }): boolean {
  return status === "superseded" || status === "rejected" || status === "deprecated";
}

/** A part of another tool's file that is no memory, such as a preface or a code sample. It is only found by its id. */
export function isAside({ supersededBy, status }: MemoryEntry): boolean {
  return supersededBy === "" && status === undefined;
}

/** What a record has beyond an entry. A record is a lesson, decision or rule in another tool's file, read whole. */
export interface RecordFacts {
  /** Its own title, or the heading that states the lesson. Its `text` is this and then its gist. */
  title?: string | undefined;
  status?: RecordStatus | undefined;
  /** How code and commits refer to it: a prefix in capitals, a dash and a number with no leading zero, as `ADR-42`. */
  names?: string[] | undefined;
  /** For a rule: the files that it is about, from the top of the work tree. */
  globs?: string[] | undefined;
  /** The ids of the agents that load its file by themselves. */
  loadedBy?: string[] | undefined;
  /** One-based. */
  lastLine?: number | undefined;
  /** The ids of the passages that its text shows. Each stands for the record. */
  shownPassages?: string[] | undefined;
  /** The ids of its other passages. Each leads to the record, and to supersede one leaves the record standing. */
  otherPassages?: string[] | undefined;
}

/** An entry of any source as readers get it: all that is stored of it, where it is, and what it is searched by. */
export interface MemoryEntry extends Omit<Entry, "at">, RecordFacts {
  origin: Origin;
  /** One-based. */
  line: number;
  /** The day that it was recorded, as its author saw it. */
  date?: string | undefined;
  /** The moment, in milliseconds since 1970. */
  time?: number | undefined;
  /** Its own file says that it no longer holds: the id of its successor, or "" if it names none. */
  supersededBy?: string | undefined;
  /** The session that it was folded from. */
  foldedFrom?: string | undefined;
  /** It was typed by hand. Its id is derived from its text, so a reworded version has another. */
  typed?: true | undefined;
  citations: Citation[];
  /** The latest first. The entry's `date` and `time` are then that one's. */
  confirmations?: Confirmation[] | undefined;
  /** See `searchTerms`. */
  terms: string;
  /** Equal for two entries that may say the same. See `entryDigest`. */
  digest: string;
  /** How well a hosted source found it to match the query, from 0 to 1. */
  similarity?: number | undefined;
}

/** Someone has said that the entry `id` holds for the code that `baseline` describes. */
export interface Confirmation {
  id: string;
  time: number;
  date: string | undefined;
  baseline: string[];
}

export interface SessionSummary {
  id: string;
  state: State;
  branch: string;
  startedAt: string;
  agent?: string | undefined;
  workstream?: string | undefined;
  /** The open item that it works on. */
  item?: string | undefined;
  goal?: string | undefined;
  outcome?: string | undefined;
  anchor?: Anchor | undefined;
  olderForm?: true | undefined;
  /** It is a knowledge base's entry about a session, and not one of ours. */
  foreign?: true | undefined;
  /** The entries that were removed from it on purpose. */
  removed?: string[] | undefined;
  /** The follow-ups that it completed, apart from its workstream's items. */
  closes?: string[] | undefined;
  /** The patch ids of its work. */
  work?: string[] | undefined;
}

/** How a file is read: as one of ours, as another tool's memory, or for its roster or replay anchor. */
export type FileFormat =
  "session" | "durable" | "folded" | "log" | "workstream" | "private" | "foreign" | "roster" | "anchor";

/** All that readers need of one version of one file. */
export interface ParsedFile<E = Omit<MemoryEntry, "origin">> {
  entries: E[];
  session?: SessionSummary | undefined;
  /** Set for the fold record. */
  folded?: FoldRecordLine[] | undefined;
  workstream?: Workstream | undefined;
  /** For a session on a workstream: what it adds there. */
  contribution?: Contribution | undefined;
  roster?: Member[] | undefined;
  anchor?: Anchor | undefined;
  /** Why the file, or a part of it, could not be read. */
  problem?: string | undefined;
}

/**
 * - `here`: in this work tree, or in its branch's session.
 * - `ahead`: in a file that the default branch has added or changed since this branch left it.
 * - `unmerged`: in another worktree's or branch's session.
 * - `private`: in this clone only.
 * - `outside`: on this machine, outside the repository.
 * - `workspace`: in the memory of the workspace around the project.
 * - `history`: in the message of a commit of this branch.
 * - `hosted`: in a hosted knowledge base.
 */
export type Reach = "here" | "ahead" | "unmerged" | "private" | "outside" | "workspace" | "history" | "hosted";

/** Where entries were found. */
export interface Origin {
  /** Relative to `root`; absolute, or a URL, for what is outside it. */
  path: string;
  /** The folder that its cited paths are relative to. */
  root: string;
  format: FileFormat;
  reach: Reach;
  /** The id that git has, or would have, for the file's content. */
  content?: string | undefined;
  session?: string | undefined;
  /** The file was found by its shape: it is neither in a usual place nor listed in the config. */
  byShape?: true | undefined;
  /** For an unmerged file: the branch that has it. */
  branch?: string | undefined;
  /** That branch was fetched from a remote. */
  remote?: true | undefined;
}

/** What one source holds. */
export interface SourceContents<E = MemoryEntry> {
  entries: E[];
  /** Entries that were folded and are not in shared memory: deleted there, superseded, or duplicates. */
  retired?: E[];
  /** The ids of the entries whose pull request was reverted. What they supersede stands. */
  reverted?: ReadonlySet<string>;
  /** The ids that such entries of another source had superseded. */
  released?: readonly string[];
  sessions?: SessionSummary[];
  /** The ids of the follow-ups that sessions have completed. They may be another source's. */
  closed?: string[];
  /** Each version of each workstream's file. */
  workstreams?: Workstream[];
  contributions?: Contribution[];
  warnings?: string[];
  /** What a brief must say about the source, such as that it did not answer. */
  notices?: string[];
}

/** The session that an entry was recorded in, else its file. */
export function sourceOf({ foldedFrom, origin }: MemoryEntry): string {
  if (origin.format === "private") return origin.path.replace(/\.md$/, "");
  return foldedFrom ?? origin.session ?? origin.path;
}

export function newest(sessions: readonly SessionSummary[]): SessionSummary | undefined {
  let [found, latest] = [sessions[0], Number.NEGATIVE_INFINITY];
  for (const session of sessions) {
    const time = Date.parse(session.startedAt) || 0;
    if (time >= latest) [found, latest] = [session, time];
  }
  return found;
}

/** What decides whether an entry is shown. Its words matter only where another entry has the same digest. */
export type EntryOutline = Pick<MemoryEntry, "id" | "digest" | "kind" | "origin"> &
  Partial<
    Pick<
      MemoryEntry,
      | "supersedes"
      | "supersededBy"
      | "status"
      | "confirms"
      | "baseline"
      | "when"
      | "time"
      | "date"
      | "foldedFrom"
      | "typed"
    >
  >;
