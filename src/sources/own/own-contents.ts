import type { Statement } from "../../model/entry/entry-digest.js";
import { isDurable } from "../../model/entry/kinds.js";
import { laterState } from "../../model/session/marker.js";
import { FoldRecord } from "../../model/shared/fold-record.js";
import { wasPassedOver } from "../../model/shared/passed-over.js";
import { type Contribution, WORKSTREAM_KEY, withoutItems } from "../../model/shared/workstream.js";
import type { Scope } from "../../project/scope.js";
import type {
  EntryOutline,
  MemoryEntry,
  Origin,
  ParsedFile,
  SessionSummary,
  SourceContents,
} from "../../search/catalog/source-contents.js";
import { isGivenUp } from "../../store/journal.js";
import { addTo, groupBy } from "../../text/groups.js";
import { onceOnly } from "../../text/once.js";

/** One version of one of our files. Its entries have its origin. */
export interface ParsedVersion<E = MemoryEntry> {
  parsed: ParsedFile<E>;
  origin: Origin;
}

export function placed(parsed: ParsedFile, origin: Origin): ParsedVersion {
  return { parsed: { ...parsed, entries: parsed.entries.map((entry) => ({ ...entry, origin })) }, origin };
}

export interface OwnFiles<E = MemoryEntry> {
  /** The best version of each file comes before its others. */
  versions: readonly ParsedVersion<E>[];
  statementOf(entry: E): Statement;
  /** Ids that one side of a fork has deleted from a shared file, and the other side still has. */
  deleted?: ReadonlySet<string>;
  /** Whether the journal knows that a session was given up, which its files need not show. */
  isAbandoned?(id: string): boolean;
  /** The entries with a digest, where shared memory is not among `versions`. */
  sharedWith?: ((digest: string) => E[]) | undefined;
}

/** Shared memory, then all that sessions hold and fold has not taken. */
export function ownContents<E extends EntryOutline>(files: OwnFiles<E>): SourceContents<E> {
  const { versions, deleted, isAbandoned } = files;
  const record = foldRecordOf(versions);
  const gone = new Set([...(deleted ?? []), ...removedAfterFold(versions, record)]);
  const shared: E[] = [];
  const copies = new Map<string, ParsedVersion<E>[]>();
  for (const version of versions) {
    const { session, entries } = version.parsed;
    if (session) addTo(copies, session.id, version);
    else for (const entry of entries) if (!gone.has(entry.id)) shared.push(entry);
  }

  const sessions: SessionSummary[] = [];
  const closed: string[] = [];
  const abandoned = new Set<string | undefined>();
  const unfolded: E[] = [];
  const retired: E[] = [];
  const contributions: Contribution[] = [];
  const cited = onceOnly(() => new Set(shared.map((entry) => entry.foldedFrom)));
  const lacksItsLine = passedOverIn(record, shared, files);
  for (const [id, ofSession] of copies) {
    const isListed = (key: string) => record.lists(id, key);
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
    const foldedByHand = summary.olderForm && !record.has(id) && cited().has(id);
    const entries = entriesOf(ofSession);
    const { contribution } = ofSession.find(({ parsed }) => parsed.session === summary)?.parsed ?? {};
    if (contribution) contributions.push(...unfoldedPart(contribution, entries, isListed));
    for (const entry of entries) {
      const isFolded = isListed(entry.id) || (foldedByHand && isDurable(entry.kind));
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

function foldRecordOf(versions: readonly { parsed: ParsedFile<unknown> }[]): FoldRecord {
  return new FoldRecord(versions.flatMap(({ parsed }) => parsed.folded ?? []));
}

/** The entries that were folded, and removed from their session before or after. Shared memory has them until the next fold. */
export function removedAfterFold(
  versions: readonly { parsed: ParsedFile<unknown> }[],
  record = foldRecordOf(versions),
): string[] {
  return versions.flatMap(
    ({ parsed: { session } }) => session?.removed?.filter((id) => record.lists(session.id, id)) ?? [],
  );
}

/** Tells whether an earlier version's fold wrongly took an entry of a session for a duplicate. */
function passedOverIn<E extends EntryOutline>(
  record: FoldRecord,
  shared: readonly E[],
  { sharedWith, statementOf }: OwnFiles<E>,
) {
  const withLines = onceOnly(() => new Set(shared.map(({ id }) => id)));
  const byDigest = onceOnly(() => groupBy(shared, ({ digest }) => digest));
  return (entry: E, source: string): boolean => {
    if (withLines().has(entry.id)) return false;
    const alike = sharedWith?.(entry.digest) ?? byDigest().get(entry.digest) ?? [];
    const lines = alike.filter(({ origin }) => origin.format === "durable");
    if (lines.length === 0 || lines.some(({ id }) => id === entry.id)) return false;
    const twins = lines.map((line) => ({ ...statementOf(line), id: line.id, source: line.foldedFrom }));
    return wasPassedOver({ ...statementOf(entry), id: entry.id, source }, twins, record);
  };
}

function unfoldedPart(
  whole: Contribution,
  entries: readonly EntryOutline[],
  isFolded: (key: string) => boolean,
): Contribution[] {
  const items = whole.items.filter(({ id = "" }) => !isFolded(id) && entries.some((entry) => entry.id === id));
  if (!isFolded(WORKSTREAM_KEY)) return [{ ...whole, items }];
  return items.length > 0 ? [{ ...whole, items, ticks: [], status: undefined }] : [];
}

function summaryOf(copies: readonly ParsedVersion<unknown>[]): SessionSummary | undefined {
  const summaries = copies.flatMap(({ parsed }) => parsed.session ?? []);
  return summaries.reduce<SessionSummary | undefined>(
    (best, other) => (best && laterState(best.state, other.state) === best.state ? best : other),
    undefined,
  );
}

/** Every entry that some copy has and none has removed. */
function entriesOf<E extends EntryOutline>(copies: readonly ParsedVersion<E>[]): readonly E[] {
  if (copies.length === 1) return copies[0]?.parsed.entries ?? [];
  const taken = new Set(copies.flatMap(({ parsed }) => parsed.session?.removed ?? []));
  const entries: E[] = [];
  const reaches = new Set<string>();
  for (const { parsed, origin } of copies) {
    for (const entry of parsed.entries) {
      // An item typed by hand that a better copy from the same place lacks was reworded or deleted there.
      if (taken.has(entry.id) || (entry.typed && reaches.has(origin.reach))) continue;
      taken.add(entry.id);
      entries.push(entry);
    }
    reaches.add(origin.reach);
  }
  return entries;
}

export function givenUpIn({ journal }: Scope): (session: string) => boolean {
  const known = onceOnly(() => new Set([...journal.liveIds(), ...journal.closedIds()]));
  return (id) => known().has(id) && isGivenUp(journal.get(id));
}
