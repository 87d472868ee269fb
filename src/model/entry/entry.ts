export const KIND_NAMES = [
  "decision",
  "preference",
  "fact",
  "pitfall",
  "risk",
  "note",
  "breadcrumb",
  "approach",
  "followup",
  "question",
  "status",
] as const;
export type Kind = (typeof KIND_NAMES)[number];

export const DECAYS = ["permanent", "long", "medium", "short"] as const;
export type Decay = (typeof DECAYS)[number];

export const ENTRY_ID_DIGITS = 10;
export const MAX_ENTRY_CHARACTERS = 20_000;

export interface Entry {
  id: string;
  kind: Kind;
  text: string;
  why?: string | undefined;
  evidence: string[];
  /** ISO 8601. An item typed by hand has none until it is finalized. */
  at?: string | undefined;
  /** Set only when it was chosen. Otherwise the kind's default applies. */
  decay?: Decay | undefined;
  supersedes: string[];
  buildsOn: string[];
  /** Set when the item has a checkbox. */
  done?: boolean | undefined;
}

/** An entry as found in a file. `start` and `end` are its zero-based line range. */
export interface PlacedEntry extends Entry {
  start: number;
  end: number;
  /** False for an item typed by hand, whose id is derived from its text. */
  stamped: boolean;
}
