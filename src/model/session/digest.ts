import type { Entry, Kind } from "../entry/entry.js";
import { anyHoldsSecret } from "../secrets.js";
import type { State } from "./marker.js";
import type { Session } from "./session.js";

/** An entry as results give it. Its keys are public, so a new stored field is added here by choice. */
export interface DigestEntry extends Pick<Entry, "id" | "kind" | "text"> {
  why: string | null;
  /** Null for an entry with no checkbox. */
  done: boolean | null;
}

/** What a reviewer wants to know of a session. */
export interface Digest {
  id: string;
  path: string;
  state: State;
  goal: string | null;
  outcome: string | null;
  entries: DigestEntry[];
  /** Its file holds what looks like a secret, so none of its text is given. */
  withheld: boolean;
}

export async function digestOf(session: Session, allowedSecrets: readonly string[]): Promise<Digest> {
  const { id, path, marker, goal, outcome } = session;
  const facts = { id, path, state: marker.state };
  if (await anyHoldsSecret([session.text], allowedSecrets)) {
    return { ...facts, goal: null, outcome: null, entries: [], withheld: true };
  }
  const entries = session.entries.filter(({ kind }) => kind !== "breadcrumb").map(digestEntry);
  return { ...facts, goal: goal?.trim() ?? null, outcome: outcome?.trim() ?? null, entries, withheld: false };
}

export function digestEntry({ id, kind, text, why, done }: Entry): DigestEntry {
  return { id, kind, text, why: why ?? null, done: done ?? null };
}

/** An earlier entry that one of the pull request's sessions supersedes or confirms. */
export interface RevisitedEntry {
  id: string;
  kind: Kind;
  text: string;
  /** The entry that takes its place. Null if it is confirmed. */
  supersededBy: { id: string; text: string } | null;
}
