export const FORMAT = 1;

/** In the order of a session's life. */
export const STATES = ["open", "finalized", "abandoned"] as const;
export type State = (typeof STATES)[number];

/** A session's front matter. The keys are the file's own. */
export interface Marker {
  session_id: string;
  state: State;
  /** `HEAD` for a session on a detached HEAD. */
  branch: string;
  started_at: string;
  target?: string | undefined;
  pr?: number | undefined;
  issues?: string[] | undefined;
  agent?: string | undefined;
  agent_session_ids?: string[] | undefined;
  project_slug?: string | undefined;
  workstream_slug?: string | undefined;
  open_item_slug?: string | undefined;
  open_item_summary?: string | undefined;
  resumed_at?: string | undefined;
  fingerprint?: string | undefined;
  /** The finalized session that this one continues. */
  follows?: string | undefined;
  finalized_at?: string | undefined;
  /** The open items that the session completed. */
  done?: string[] | undefined;
  /** The ids of the follow-ups that it completed and that are no items of its workstream. */
  closes?: string[] | undefined;
  /** The patch ids of the session's work. */
  work?: string[] | undefined;
  /** Every entry that the session has had. One that is listed here and absent from the body was removed on purpose. */
  entries?: string[] | undefined;
}

/** A session in a plain folder has no branch. */
export type NewMarker = Omit<Marker, "branch"> & Partial<Marker>;

export const DETACHED = "HEAD";

/** For a file that is not parsed, or cannot be. Of the two sides of a conflict, the earlier state counts. */
export function stateNamedIn(text: string): State | undefined {
  return STATES.find((name) => new RegExp(`^state: *["']?${name}\\b`, "m").test(text));
}

/** The branch that a marker names. Undefined for a session that is on none. */
export function namedBranch(branch: string | undefined): string | undefined {
  return branch === DETACHED ? undefined : branch;
}

export function laterState(a: State, b: State): State {
  return STATES.indexOf(a) >= STATES.indexOf(b) ? a : b;
}
