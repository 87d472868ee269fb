import type { Place } from "./place.js";

export interface EntryDetails {
  kind: string;
  text: string;
  why?: string;
  evidence?: string[];
  decay?: string;
  supersedes?: string[];
  buildsOn?: string[];
}

export interface StoredEntry extends EntryDetails {
  id: string;
  session: string;
  /** The folder in which a reader must find it, or must not. */
  place: string;
  fate: "live" | "private" | "superseded" | "forgotten";
}

export interface StoredSession {
  id: string;
  place: string;
  /** The commit of its code. */
  work?: string;
}

/** What the release was given and acknowledged: the truth that later builds are held to. */
export interface Stored {
  /** By their part in the story, such as `open` or `stranded`. */
  sessions: Record<string, StoredSession>;
  entries: StoredEntry[];
}

/** Runs the commands that store memory, and keeps account of it. */
export class Recorder {
  readonly stored: Stored = { sessions: {}, entries: [] };

  start(place: Place, part: string, ...args: string[]): StoredSession {
    const session = { id: place.json<{ session: string }>("start", ...args).session, place: place.name };
    this.stored.sessions[part] = session;
    return session;
  }

  remember(place: Place, details: EntryDetails, fate: StoredEntry["fate"] = "live"): StoredEntry {
    const { kind, text, why, evidence, decay, supersedes, buildsOn } = details;
    const flags = Object.entries({ kind, why, evidence, decay, supersedes, "builds-on": buildsOn }).flatMap(
      ([name, values]) => [values ?? []].flat().map((value) => `--${name}=${value}`),
    );
    if (fate === "private") flags.push("--private");
    const { id, session } = place.json<{ id: string; session: string }>("remember", ...flags, "--", text);
    const entry = { id, session, place: place.name, fate, ...details };
    this.stored.entries.push(entry);
    return entry;
  }

  supersede(place: Place, old: StoredEntry, details: EntryDetails): void {
    this.remember(place, { ...details, supersedes: [old.id] });
    old.fate = "superseded";
  }

  forget(place: Place, entry: StoredEntry): void {
    place.memnyx("forget", entry.id);
    entry.fate = "forgotten";
  }
}
