import { repeats, restates, type Statement } from "../../model/entry/entry-digest.js";
import { withoutItems } from "../../model/shared/workstream.js";
import { addTo, groupBy } from "../../text/groups.js";
import { type Catalog, type CatalogFacts, countShown, type EntryColumns } from "./catalog.js";
import { confirmationsAmong } from "./confirmations.js";
import {
  type EntryOutline,
  isRetired,
  type MemoryEntry,
  newest,
  type SessionSummary,
  type SourceContents,
} from "./source-contents.js";
import { tableOf } from "./table.js";

export interface RowChoice<E> {
  /** The shown ones first, then the searched ones, and then those that can only be referred to. */
  rows: E[];
  facts: CatalogFacts;
  /** By id, what an entry's session knows of it and its line in shared memory lacks. */
  supplements: Map<string, Pick<MemoryEntry, "baseline" | "confirms" | "when">>;
  /** The ids that were superseded by entries whose pull requests were reverted. */
  released: string[];
}

export function toCatalog(contents: SourceContents, forgotten: ReadonlySet<string> = new Set()): Catalog {
  const { rows, facts, supplements } = chooseRows(contents, forgotten, (entry) => entry);
  return catalogOf(
    tableOf(rows.map((row) => (supplements.has(row.id) ? { ...row, ...supplements.get(row.id) } : row))),
    facts,
  );
}

export function catalogOf<T extends EntryColumns>(columns: T, facts: CatalogFacts): T & Catalog {
  return { ...facts, ...columns, shownByCategory: countShown(columns, facts.shown) };
}

/** Decides which of a source's entries are shown: each once, and none that is superseded or forgotten. */
export function chooseRows<E extends EntryOutline>(
  contents: SourceContents<E>,
  forgotten: ReadonlySet<string>,
  statementOf: (entry: E) => Statement,
): RowChoice<E> {
  const byId = new Map<string, E>();
  const closed = new Set(contents.closed);
  for (const entry of contents.entries) if (!forgotten.has(entry.id) && !byId.has(entry.id)) byId.set(entry.id, entry);
  const retired = contents.retired?.filter(({ id }) => !forgotten.has(id)) ?? [];
  const supplements = supplementsFrom(retired, byId);
  const { successors, superseded, released } = findSupersessions(byId, retired, contents);
  // Such an entry lost its line to a successor that no longer counts.
  for (const entry of released.size > 0 ? retired : [])
    if (released.has(entry.id) && !byId.has(entry.id)) byId.set(entry.id, entry);
  const present = [...byId.values()];

  const shown: E[] = [];
  const [retiredRecords, others, confirming]: [E[], E[], E[]] = [[], [], []];
  const shownByDigest = new Map<string, E[]>();
  const hasTwin = (entry: E, matches: typeof repeats) =>
    shownByDigest
      .get(entry.digest)
      ?.some(
        (other) => closed.has(entry.id) === closed.has(other.id) && matches(statementOf(entry), statementOf(other)),
      );
  for (const entry of present) {
    const { id, digest, supersededBy } = entry;
    const successor = supersededBy ? byId.get(supersededBy) : undefined;
    if (successor) successors.push([id, successor.id, successor.time ?? 0, false]);
    const whole = supplements.has(id) ? { ...entry, ...supplements.get(id) } : entry;
    if (whole.confirms) confirming.push(whole);
    if (supersededBy !== undefined || superseded.has(id) || whole.confirms || hasTwin(entry, repeats)) {
      (isRetired(entry) ? retiredRecords : others).push(entry);
      continue;
    }
    shown.push(entry);
    addTo(shownByDigest, digest, entry);
  }
  // A superseded entry, and a duplicate that fold passed over, can still be referred to. A deleted line cannot.
  for (const entry of retired) {
    if (byId.has(entry.id) || !(superseded.has(entry.id) || hasTwin(entry, restates))) continue;
    byId.set(entry.id, entry);
    others.push(entry);
  }
  const facts = {
    shown: shown.length,
    searched: shown.length + retiredRecords.length,
    successors,
    closed: [...closed],
    confirmations: confirmationsAmong(confirming),
    sessions: sessionsForBriefs(contents.sessions ?? []),
    workstreams: (contents.workstreams ?? []).map((one) => withoutItems(one, forgotten)),
    contributions: (contents.contributions ?? []).map((one) => withoutItems(one, forgotten)),
    warnings: contents.warnings ?? [],
    notices: contents.notices ?? [],
  };
  return { rows: shown.concat(retiredRecords, others), facts, supplements, released: [...released] };
}

/** An earlier version's fold leaves these out of shared memory. The session still has them. */
function supplementsFrom<E extends EntryOutline>(retired: readonly E[], byId: ReadonlyMap<string, E>) {
  const supplements: RowChoice<E>["supplements"] = new Map();
  for (const { id, baseline, confirms, when } of retired) {
    const line = (baseline || confirms || when) && byId.get(id);
    if (line && ((baseline && !line.baseline) || (when && !line.when) || confirms))
      supplements.set(id, { ...supplementFor(line, { baseline, when }), confirms });
  }
  return supplements;
}

type Supplement = Pick<EntryOutline, "baseline" | "when">;

/** What a line in shared memory says counts above what its session does. */
export function supplementFor(line: Supplement, inSession: Supplement): Supplement {
  return { baseline: line.baseline ?? inSession.baseline, when: line.when ?? inSession.when };
}

function findSupersessions<E extends EntryOutline>(
  byId: ReadonlyMap<string, E>,
  retired: readonly E[],
  { reverted = new Set(), released: elsewhere }: SourceContents<E>,
) {
  const successors: Catalog["successors"] = [];
  const [superseded, released] = [new Set<string>(), new Set(elsewhere)];
  // Fold takes a superseded line out of shared memory. What that line superseded in its turn must not come back.
  for (const entry of retired.concat([...byId.values()])) {
    for (const old of entry.supersedes ?? []) {
      if (reverted.has(entry.id)) released.add(old);
      if (old === entry.id || reverted.has(entry.id)) continue;
      const isUnmerged = entry.origin.reach === "unmerged" && byId.get(entry.id) === entry;
      successors.push([old, entry.id, entry.time ?? 0, isUnmerged]);
      if (!isUnmerged || isOnSameBranch(entry, byId.get(old))) superseded.add(old);
    }
  }
  return { successors, superseded, released };
}

/** Until it lands, a supersession counts only on its own branch. */
function isOnSameBranch({ origin }: EntryOutline, old: EntryOutline | undefined): boolean {
  if (old?.origin.reach !== "unmerged") return false;
  return origin.branch ? origin.branch === old.origin.branch : origin.path === old.origin.path;
}

/** The open ones, and each agent's last finished one on each workstream. */
function sessionsForBriefs(sessions: readonly SessionSummary[]): SessionSummary[] {
  const finished = sessions.filter(
    ({ state, goal, outcome, workstream }) => state === "finalized" && (goal || outcome || workstream),
  );
  const groups = groupBy(finished, ({ agent, workstream, foreign }) => `${agent}\n${workstream}\n${foreign}`);
  const last = [...groups.values()].flatMap((group) => newest(group) ?? []);
  return [...sessions.filter(({ state }) => state === "open"), ...last];
}
