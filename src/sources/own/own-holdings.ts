import { isDurable } from "../../model/entry/kinds.js";
import { laterState } from "../../model/session/marker.js";
import { type FoldRecord, foldRecordOf } from "../../model/shared/fold-record.js";
import { wasPassedOver } from "../../model/shared/passed-over.js";
import { type Contribution, WORKSTREAM_KEY, withoutItems } from "../../model/shared/workstream.js";
import type { MemoryEntry, Origin, ParsedFile, SessionSummary, SourceContents } from "../../search/source-contents.js";
import { groupBy } from "../../text/groups.js";

/** One version of one of our files. */
export interface ParsedVersion {
  parsed: ParsedFile;
  origin: Origin;
}

export interface OwnFiles {
  /** The best version of each file comes before its others. */
  versions: readonly ParsedVersion[];
  /** Ids that one side of a fork has deleted from a shared file, and the other side still has. */
  deleted?: ReadonlySet<string>;
  /** Whether the journal knows that a session was given up, which its files need not show. */
  isAbandoned?(id: string): boolean;
  /** The entries with a digest, where shared memory is not among `versions`. */
  sharedWith?: ((digest: string) => MemoryEntry[]) | undefined;
}

/** Shared memory, then all that sessions hold and fold has not taken. */
export function ownHoldings({ versions, deleted, isAbandoned, sharedWith }: OwnFiles): SourceContents {
  const records = versions.flatMap(({ parsed }) => (parsed.folded ? [parsed.folded] : []));
  const foldedIds = (session: string) => records.map((record) => record[session] ?? "").join("");
  const gone = new Set([...(deleted ?? []), ...removedAfterFold(versions)]);
  const shared: MemoryEntry[] = [];
  const copies = new Map<string, ParsedVersion[]>();
  for (const version of versions) {
    const { parsed, origin } = version;
    if (parsed.session) copies.set(parsed.session.id, [...(copies.get(parsed.session.id) ?? []), version]);
    else for (const entry of parsed.entries) if (!gone.has(entry.id)) shared.push({ ...entry, origin });
  }

  const sessions: SessionSummary[] = [];
  const closed: string[] = [];
  const abandoned = new Set<string | undefined>();
  const unfolded: MemoryEntry[] = [];
  const retired: MemoryEntry[] = [];
  const contributions: Contribution[] = [];
  const cited = new Set(shared.map((entry) => entry.foldedFrom));
  const lacksItsLine = passedOverIn(records, sharedWith ?? lookUpIn(shared));
  for (const [id, ofSession] of copies) {
    const folded = foldedIds(id);
    const summary = summaryOf(ofSession);
    if (!summary || summary.state === "abandoned" || isAbandoned?.(id)) {
      abandoned.add(id);
      continue;
    }
    sessions.push(summary);
    // What another branch has completed is still to do here.
    for (const { parsed, origin } of ofSession)
      if (origin.reach !== "unmerged") closed.push(...(parsed.session?.closes ?? []));
    // The older workflow promoted by hand, and fold lets its choice stand.
    const foldedByHand = summary.olderForm && folded === "" && cited.has(id);
    const entries = entriesOf(ofSession);
    const { contribution } = ofSession.find(({ parsed }) => parsed.session === summary)?.parsed ?? {};
    if (contribution) contributions.push(...unfoldedPart(contribution, entries, folded));
    for (const entry of entries) {
      const isFolded = folded.includes(entry.id) || (foldedByHand && isDurable(entry.kind));
      (isFolded && !lacksItsLine(entry, id) ? retired : unfolded).push(entry);
    }
  }
  return {
    entries: shared.filter((entry) => !abandoned.has(entry.foldedFrom)).concat(unfolded),
    retired,
    sessions,
    closed,
    workstreams: versions.flatMap(({ parsed }) => (parsed.workstream ? [withoutItems(parsed.workstream, gone)] : [])),
    contributions,
    warnings: versions.flatMap(({ parsed }) => parsed.problem ?? []),
  };
}

/** The entries that were folded, and removed from their session before or after. Shared memory has them until the next fold. */
export function removedAfterFold(versions: readonly { parsed: ParsedFile }[]): string[] {
  const records = versions.flatMap(({ parsed }) => (parsed.folded ? [parsed.folded] : []));
  return versions.flatMap(({ parsed: { session } }) =>
    (session?.removed ?? []).filter((id) => records.some((record) => record[session?.id ?? ""]?.includes(` ${id} `))),
  );
}

function lookUpIn(entries: readonly MemoryEntry[]): (digest: string) => MemoryEntry[] {
  const byDigest = groupBy(entries, ({ digest }) => digest);
  return (digest) => byDigest.get(digest) ?? [];
}

/** Tells whether an earlier version's fold wrongly took an entry of a session for a duplicate. */
function passedOverIn(records: readonly Record<string, string>[], sharedWith: (digest: string) => MemoryEntry[]) {
  let record: FoldRecord | undefined;
  return (entry: MemoryEntry, source: string): boolean => {
    const lines = sharedWith(entry.digest).filter(({ origin }) => origin.format === "durable");
    if (lines.length === 0 || lines.some(({ id }) => id === entry.id)) return false;
    record ??= foldRecordOf(records.flatMap((one) => Object.entries(one)));
    const twins = lines.map((line) => ({ ...line, source: line.foldedFrom }));
    return wasPassedOver({ ...entry, source }, twins, record);
  };
}

function unfoldedPart(whole: Contribution, entries: readonly MemoryEntry[], folded: string): Contribution[] {
  const items = whole.items.filter(({ id = "" }) => !folded.includes(id) && entries.some((entry) => entry.id === id));
  if (!folded.includes(` ${WORKSTREAM_KEY} `)) return [{ ...whole, items }];
  return items.length > 0 ? [{ ...whole, items, ticks: [], status: undefined }] : [];
}

function summaryOf(copies: readonly ParsedVersion[]): SessionSummary | undefined {
  const summaries = copies.flatMap(({ parsed }) => parsed.session ?? []);
  return summaries.reduce<SessionSummary | undefined>(
    (best, other) => (best && laterState(best.state, other.state) === best.state ? best : other),
    undefined,
  );
}

/** Every entry that some copy has and none has removed. */
function entriesOf(copies: readonly ParsedVersion[]): MemoryEntry[] {
  const taken = new Set(copies.flatMap(({ parsed }) => parsed.session?.removed ?? []));
  const entries: MemoryEntry[] = [];
  const reaches = new Set<string>();
  for (const { parsed, origin } of copies) {
    for (const entry of parsed.entries) {
      // An item typed by hand that a better copy from the same place lacks was reworded or deleted there.
      if (taken.has(entry.id) || (entry.typed && reaches.has(origin.reach))) continue;
      taken.add(entry.id);
      entries.push({ ...entry, origin });
    }
    reaches.add(origin.reach);
  }
  return entries;
}
