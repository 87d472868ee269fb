import type { LineRange } from "../../markdown/lines.js";
import { percentDecoded } from "../../text/percent-encoding.js";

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

/** An entry as it is stored: one list item. */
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
  /** The error texts that bring it back, when a command fails with one of them in its output. */
  when?: string[] | undefined;
  /** The id of the entry that this breadcrumb confirms. */
  confirms?: string[] | undefined;
  /** Fingerprints of the cited code as its session left it. A confirmation has those of the entry that it confirms. */
  baseline?: string[] | undefined;
  /** Set when the item has a checkbox. */
  done?: boolean | undefined;
  /** The session that a line of MEMORY.md was folded from. A line that was typed there has none. */
  source?: string | undefined;
  /** The `key=value` pairs of its comment that this version cannot read. They are written back as they are. */
  unknownMetadata?: string[] | undefined;
}

const readList = (value: string) => value.split(",").map(percentDecoded);

/**
 * The keys of an entry's metadata comment, in the order that they are written. A new field needs its line in `Entry`
 * and a row here. `read` gives undefined for a value that it does not know.
 */
export const METADATA_KEYS = [
  { key: "id", field: "id", read: (value) => /^[\w.-]+$/.exec(value)?.[0] },
  { key: "kind", field: "kind", read: (value) => KIND_NAMES.find((kind) => kind === value) },
  { key: "at", field: "at", read: (value) => /^\d{4}-\d\d-\d\d[\dTZ:.+-]*$/.exec(value)?.[0] },
  { key: "decay", field: "decay", read: (value) => DECAYS.find((decay) => decay === value) },
  { key: "supersedes", field: "supersedes", read: readList },
  { key: "builds-on", field: "buildsOn", read: readList },
  { key: "when", field: "when", read: readList },
  { key: "confirms", field: "confirms", read: readList },
  { key: "code", field: "baseline", read: readList },
] satisfies {
  [Field in keyof Entry]-?: { key: string; field: Field; read(value: string): Entry[Field] | undefined };
}[keyof Entry][];

/** An entry with the lines that it has in a file. */
export interface PlacedEntry extends Entry, LineRange {
  /** False for an item typed by hand, whose id is derived from its text. */
  stamped: boolean;
}
