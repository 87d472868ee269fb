import { withProgress } from "../env.js";
import { type Judge, withJudge } from "../freshness/verdicts.js";
import { isArchive } from "../model/layout.js";
import { isRetired, type MemoryEntry } from "../search/catalog/source-contents.js";
import { describeDispute } from "../search/disputes.js";
import { historyOf } from "../search/history.js";
import { type Memory, tickedIds } from "../search/memory.js";
import { foundPlaces } from "../sources/all.js";
import { deliveriesOf } from "../sources/entry-delivery.js";
import { placeOfSource, sourceName } from "../sources/names.js";
import type { Reading } from "../sources/reading/reading.js";
import { readGiven } from "../store/given-log.js";
import { today } from "../text/time.js";
import type { ReportEntry, ScopeReport } from "./data.js";
import { originalsOf } from "./duplicates.js";
import { foldersOf } from "./folders.js";
import { originsOf, sessionOf } from "./origins.js";

/** All of a scope's entries with what is known of each: those that are shown to agents, and those that no longer hold. */
export async function describeEntries(
  reading: Reading,
  memory: Memory,
): Promise<Omit<ScopeReport, "project" | "program" | "underWay">> {
  const { scope } = reading;
  const live = memory.entries();
  const all = [...live, ...retiredIn(memory, live)];
  const originals = originalsOf(live);
  const histories = historiesIn(memory, all);
  const sessions = [...new Set(all.flatMap((entry) => sessionOf(entry) ?? []))];
  const sessionIndex = new Map(sessions.map((id, index) => [id, index]));
  const deliveries = await deliveriesOf(reading, live);
  const places = new Set((await foundPlaces(reading)).map(({ place }) => place));
  const given = readGiven(scope.stateDir);
  const ticked = tickedIds(memory.workstreams);

  return withJudge(reading, async (judge) => {
    const folders = foldersOf(scope, judge.code, live);
    const entries: ReportEntry[] = [];
    for (const entry of withProgress(all, "following citations", scope.env.progress)) {
      const { id, kind, text, title, why, date, origin } = entry;
      const isLive = entries.length < live.length;
      const isDone = entry.done || ticked.has(id);
      const standing = isLive && !isDone ? await standingOf(judge, entry) : {};
      const times = given.get(id);
      entries.push({
        id,
        kind,
        text,
        titleLength: title && text.startsWith(title) ? title.length : undefined,
        why,
        date,
        isConfirmed: entry.confirmations?.some((one) => one.date === date) || undefined,
        source: isArchive(scope.layout, origin.path) ? "the archive" : placeOfSource(sourceName(entry), places),
        place: fileAndLine(entry),
        origin: sessionIndex.get(sessionOf(entry) ?? ""),
        history: histories.indexes.get(id),
        evidence: unlessEmpty(entry.evidence.filter((piece) => !standing.citations?.some(({ ref }) => ref === piece))),
        folders: unlessEmpty(folders.ofEntries[entries.length]),
        delivery: deliveries.get(id),
        isUnmerged: origin.reach === "unmerged" || undefined,
        isPrivate: origin.reach === "private" || origin.reach === "outside" || undefined,
        isDone: isDone || undefined,
        isReadOnly: !isForgettable(reading, entry) || undefined,
        retired: isLive ? undefined : isRetired(entry) ? entry.status : "superseded",
        ...standing,
        disputes: memory.disputes
          .get(id)
          ?.map((one) => ({ by: one.by.id, over: one.over, reason: describeDispute(one) })),
        duplicateOf: originals.get(id),
        given: times && { count: times.count, last: today(new Date(times.last)) },
      });
    }
    return {
      entries,
      histories: histories.lists,
      origins: originsOf(reading, sessions),
      folders: folders.shares,
      commits: folders.commits,
    };
  });
}

async function standingOf(
  judge: Judge,
  entry: MemoryEntry,
): Promise<Pick<ReportEntry, "citations" | "staleReason" | "isOld">> {
  const { stale, staleReason, citations } = await judge.verdict(entry);
  const isContradicted = () =>
    citations.some(({ state }) => state === "changed" || state === "gone") || judge.contradiction(entry, []);
  return {
    citations: unlessEmpty(citations),
    staleReason: staleReason ?? undefined,
    isOld: (stale && !isContradicted()) || undefined,
  };
}

/** The superseded entries, and the records that say that they no longer hold. */
function retiredIn(memory: Memory, live: readonly MemoryEntry[]): MemoryEntry[] {
  const superseded = memory.supersessions.flatMap(({ old }) => memory.find(old) ?? []);
  const retired = new Map([...superseded, ...memory.retiredRecords()].map((entry) => [entry.id, entry]));
  for (const { id } of live) retired.delete(id);
  return [...retired.values()];
}

/** Live entries come first. The entries that one replaced share its history, so a long chain is stored once. */
function historiesIn(memory: Memory, entries: readonly MemoryEntry[]) {
  const linked = new Set(memory.supersessions.flatMap(({ old, successor }) => [old, successor]));
  const lists: string[][] = [];
  const indexes = new Map<string, number>();
  for (const { id } of entries) {
    const ids = linked.has(id) && !indexes.has(id) ? historyOf(memory, id).map((entry) => entry.id) : [];
    for (const one of ids) if (!indexes.has(one)) indexes.set(one, lists.length);
    if (ids.length > 0) lists.push(ids);
  }
  return { lists, indexes };
}

function fileAndLine({ origin: { reach, path }, line }: MemoryEntry): string | undefined {
  if (reach === "private") return undefined;
  return reach === "history" ? path : `${path}:${line}`;
}

/** `forget` needs a repository, and changes only memnyx's own files in its worktrees. */
function isForgettable({ scope }: Reading, { origin }: MemoryEntry): boolean {
  const isAtHand = ["here", "unmerged", "private"].includes(origin.reach);
  return scope.repository !== undefined && origin.format !== "foreign" && isAtHand;
}

function unlessEmpty<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined;
}
