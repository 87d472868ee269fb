import { withoutItems } from "../model/shared/workstream.js";
import { compareTimes } from "../text/time.js";
import { type Catalog, catalogOf } from "./catalog.js";
import type { MemoryEntry, SessionSummary, SourceContents } from "./source-contents.js";

/** Decides which of a source's entries stand: each once, and none that is superseded or forgotten. */
export function toCatalog(holdings: SourceContents, forgotten: ReadonlySet<string> = new Set()): Catalog {
  const byId = new Map<string, MemoryEntry>();
  const successors = new Map<string, MemoryEntry>();
  const isKept = ({ entry }: MemoryEntry) => !forgotten.has(entry.id);
  for (const known of holdings.entries.filter(isKept)) if (!byId.has(known.entry.id)) byId.set(known.entry.id, known);
  const present = [...byId.values()];
  const retired = holdings.retired?.filter(isKept) ?? [];
  // Fold takes a superseded line out of shared memory. What that line superseded in its turn must not come back.
  for (const known of [...retired, ...present]) {
    for (const old of known.entry.supersedes ?? []) if (old !== known.entry.id) successors.set(old, known);
  }

  const digests = new Set<string>();
  const shown = new Set<MemoryEntry>();
  for (const known of present) {
    const { id, digest, supersededBy } = known.entry;
    const successor = supersededBy ? byId.get(supersededBy) : undefined;
    if (successor) successors.set(id, successor);
    if (supersededBy !== undefined || successors.has(id) || digests.has(digest)) continue;
    digests.add(digest);
    shown.add(known);
  }
  // A predecessor, and a duplicate that fold passed over, can still be referred to. A deleted line cannot.
  for (const known of retired) {
    const { id, digest } = known.entry;
    if (!byId.has(id) && (successors.has(id) || digests.has(digest))) byId.set(id, known);
  }
  return catalogOf([...new Set([...shown, ...byId.values()])], {
    shown: shown.size,
    successors: [...successors].map(([old, { entry }]) => [old, entry.id, entry.time ?? 0]),
    sessions: sessionsOfNote(holdings.sessions ?? []),
    workstreams: (holdings.workstreams ?? []).map((one) => withoutItems(one, forgotten)),
    contributions: (holdings.contributions ?? []).map((one) => withoutItems(one, forgotten)),
    warnings: holdings.warnings ?? [],
    notices: holdings.notices ?? [],
  });
}

/** The open ones, and each agent's last finished one on each workstream. */
function sessionsOfNote(sessions: readonly SessionSummary[]): SessionSummary[] {
  const finished = sessions
    .filter(({ state, goal, outcome, workstream }) => state === "finalized" && (goal || outcome || workstream))
    .sort((a, b) => compareTimes(a.startedAt, b.startedAt));
  const last = new Map(finished.map((one) => [[one.agent, one.workstream, one.foreign].join("\n"), one]));
  return [...sessions.filter(({ state }) => state === "open"), ...last.values()];
}
