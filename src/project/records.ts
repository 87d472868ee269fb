import { callerFrom } from "../agents/caller.js";
import type { Env } from "../env.js";
import { plainText, sameText } from "../markdown/lines.js";
import type { Session } from "../model/session/session.js";
import { JOURNAL_FORMAT, type Opening, type SessionRecord } from "../store/journal.js";
import { shortHash } from "../text/hash.js";

const VERSIONS_KEPT = 100;

export function newRecord(opening: Opening, session: Session, floor: string | undefined): SessionRecord {
  const blank = { text: "", state: "open", target: null, observed: null, parked: false, committed: false } as const;
  return withSession(
    { format: JOURNAL_FORMAT, ...opening, ...blank, entries: 0, versions: [], callers: [], floor: floor ?? null },
    session,
  );
}

export function versionOf(text: string): string {
  return shortHash(plainText(text));
}

export function withSession(record: SessionRecord, { text, marker, entries }: Session): SessionRecord {
  if (sameText(text, record.text)) return { ...record, text };
  const versions = [...record.versions, versionOf(text)].slice(-VERSIONS_KEPT);
  const repeated = { state: marker.state, target: marker.target ?? null, entries: entries.length };
  return { ...record, text, versions, ...repeated, committed: false };
}

/** Only an agent that gives its session's id can tell. */
export function isAnotherAgents({ variables }: Env, { callers }: SessionRecord): boolean {
  const caller = callerFrom(variables)?.sessionId;
  return caller !== undefined && callers.length > 0 && !callers.includes(caller);
}
