import type { Delivery } from "../delivery/judging/verdict.js";
import type { CitationVerdict } from "../freshness/verdicts.js";
import type { Kind } from "../model/entry/entry.js";
import type { RecordStatus } from "../search/catalog/source-contents.js";

// What the page is given, as JSON. A field that says nothing is left out, since there may be 100,000 entries.

/** The id of the element that holds the JSON. */
export const DATA_ID = "report-data";

export interface Report {
  /** The name of the folder that the commands are run in. */
  name: string;
  /** YYYY-MM-DD. */
  date: string;
  branch?: string | undefined;
  commit?: string | undefined;
  hasPrivate: boolean;
  warnings: string[];
  /** One, or at the top of a workspace its own and then each project's. */
  scopes: ScopeReport[];
}

export interface ScopeReport {
  /** Set at the top of a workspace. */
  project?: string | undefined;
  /** How a command for this scope begins. */
  program: string;
  entries: ReportEntry[];
  /** The ids of entries that replaced one another, oldest first. */
  histories: string[][];
  /** The sessions that the entries were recorded in. */
  origins: SessionOrigin[];
  underWay: SessionUnderWay[];
  folders: FolderShare[];
  /** How many of the latest commits were counted for `folders`. */
  commits: number;
}

export interface ReportEntry {
  id: string;
  kind: Kind;
  text: string;
  /** How much of `text` is a record's title. */
  titleLength?: number | undefined;
  why?: string | undefined;
  /** When it was recorded, or last confirmed. */
  date?: string | undefined;
  isConfirmed?: true | undefined;
  source: string;
  /** Its file and line, or its commit. */
  place?: string | undefined;
  /** An index into `origins`. */
  origin?: number | undefined;
  /** An index into `histories`. */
  history?: number | undefined;
  citations?: CitationVerdict[] | undefined;
  /** The evidence that is not among `citations`, such as links. */
  evidence?: string[] | undefined;
  /** Names from the scope's `folders`. */
  folders?: string[] | undefined;
  delivery?: Delivery | undefined;
  /** It is in another worktree's or branch's session only. */
  isUnmerged?: true | undefined;
  isPrivate?: true | undefined;
  isDone?: true | undefined;
  /** `forget` cannot take it out of its file. */
  isReadOnly?: true | undefined;
  /** It no longer holds, because it was superseded or its record says so. */
  retired?: RecordStatus | undefined;
  staleReason?: string | undefined;
  /** It is stale by its age alone. */
  isOld?: true | undefined;
  disputes?: ReportDispute[] | undefined;
  /** The earlier entry that it nearly repeats. */
  duplicateOf?: string | undefined;
  /** How often this clone gave it to an agent, and the last day. */
  given?: { count: number; last: string } | undefined;
}

export interface ReportDispute {
  by: string;
  /** The entry that both replace, if that is the dispute. */
  over?: string | undefined;
  reason: string;
}

export interface SessionOrigin {
  id: string;
  branch?: string | undefined;
  agent?: string | undefined;
  /** As its forge writes it: `#42`, or `!42`. */
  pullRequest?: string | undefined;
  /** The commit that brought it to the default branch. */
  landing?: LandingCommit | undefined;
}

export interface LandingCommit {
  commit: string;
  date: string;
  subject: string;
}

export interface SessionUnderWay {
  id: string;
  branch: string | null;
  delivery: Delivery;
  reason: string;
  entries: number;
  goal: string | null;
}

export interface FolderShare {
  /** `src/auth/` for all that is in it, `src/*` for the files directly in it, and `*` for those at the top. */
  name: string;
  /** How many live entries cite something there. */
  entries: number;
  /** How many of the latest commits changed something there. */
  commits: number;
}
