import { repeats } from "../model/entry/entry-digest.js";
import { withoutItems } from "../model/shared/workstream.js";
import { addTo } from "../text/groups.js";
import { compareTimes } from "../text/time.js";
import { type Catalog, catalogOf } from "./catalog.js";
import { confirmationsAmong } from "./confirmations.js";
import { isRetired, type MemoryEntry, type SessionSummary, type SourceContents } from "./source-contents.js";

/** Decides which of a source's entries are shown: each once, and none that is superseded or forgotten. */
export function toCatalog(contents: SourceContents, forgotten: ReadonlySet<string> = new Set()): Catalog {
  const byId = new Map<string, MemoryEntry>();
  const successors: Catalog["successors"] = [];
  const superseded = new Set<string>();
  const closed = new Set(contents.closed);
  const isKept = ({ id }: MemoryEntry) => !forgotten.has(id);
  for (const entry of contents.entries.filter(isKept)) if (!byId.has(entry.id)) byId.set(entry.id, entry);
  const retired = contents.retired?.filter(isKept) ?? [];
  // An earlier version's fold leaves these out of shared memory. The session still has them.
  for (const { id, baseline, confirms } of retired) {
    const folded = (baseline || confirms) && byId.get(id);
    if (folded) byId.set(id, { ...folded, baseline: folded.baseline ?? baseline, confirms });
  }
  const present = [...byId.values()];
  // Fold takes a superseded line out of shared memory. What that line superseded in its turn must not come back.
  for (const entry of [...retired, ...present]) {
    const isUnmerged = entry.origin.reach === "unmerged" && byId.get(entry.id) === entry;
    for (const old of entry.supersedes.filter((id) => id !== entry.id)) {
      successors.push([old, entry.id, entry.time ?? 0, isUnmerged]);
      if (!isUnmerged || isOnSameBranch(entry, byId.get(old))) superseded.add(old);
    }
  }

  const shown: MemoryEntry[] = [];
  const shownByDigest = new Map<string, MemoryEntry[]>();
  const isRepeat = (entry: MemoryEntry) =>
    shownByDigest
      .get(entry.digest)
      ?.some((other) => closed.has(entry.id) === closed.has(other.id) && repeats(entry, other));
  for (const entry of present) {
    const { id, digest, supersededBy } = entry;
    const successor = supersededBy ? byId.get(supersededBy) : undefined;
    if (successor) successors.push([id, successor.id, successor.time ?? 0, false]);
    if (supersededBy !== undefined || superseded.has(id) || entry.confirms || isRepeat(entry)) continue;
    shown.push(entry);
    addTo(shownByDigest, digest, entry);
  }
  // A superseded entry, and a duplicate that fold passed over, can still be referred to. A deleted line cannot.
  for (const entry of retired) {
    if (!byId.has(entry.id) && (superseded.has(entry.id) || isRepeat(entry))) byId.set(entry.id, entry);
  }
  const searched = new Set([...shown, ...present.filter(isRetired)]);
  return catalogOf([...new Set([...searched, ...byId.values()])], {
    shown: shown.length,
    searched: searched.size,
    successors,
    closed: [...closed],
    confirmations: confirmationsAmong(present),
    sessions: sessionsForBriefs(contents.sessions ?? []),
    workstreams: (contents.workstreams ?? []).map((one) => withoutItems(one, forgotten)),
    contributions: (contents.contributions ?? []).map((one) => withoutItems(one, forgotten)),
    warnings: contents.warnings ?? [],
    notices: contents.notices ?? [],
  });
}

/** Until it lands, a supersession counts only on its own branch. */
function isOnSameBranch({ origin }: MemoryEntry, old: MemoryEntry | undefined): boolean {
  if (old?.origin.reach !== "unmerged") return false;
  return origin.branch ? origin.branch === old.origin.branch : origin.path === old.origin.path;
}

/** The open ones, and each agent's last finished one on each workstream. */
function sessionsForBriefs(sessions: readonly SessionSummary[]): SessionSummary[] {
  const finished = sessions
    .filter(({ state, goal, outcome, workstream }) => state === "finalized" && (goal || outcome || workstream))
    .sort((a, b) => compareTimes(a.startedAt, b.startedAt));
  const last = new Map(finished.map((one) => [[one.agent, one.workstream, one.foreign].join("\n"), one]));
  return [...sessions.filter(({ state }) => state === "open"), ...last.values()];
}
