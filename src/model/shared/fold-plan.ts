import { attempt } from "../../errors.js";
import { shielded } from "../../markdown/formatters.js";
import { compareText } from "../../text/compare.js";
import { addTo, groupBy } from "../../text/groups.js";
import { blobIdOf } from "../../text/hash.js";
import { compareTimes, dateOf } from "../../text/time.js";
import type { Entry, PlacedEntry } from "../entry/entry.js";
import { entryDigest, repeats } from "../entry/entry-digest.js";
import { isDurable } from "../entry/kinds.js";
import { isDurableFile } from "../layout.js";
import { isSessionId } from "../naming.js";
import { parseCopy, type Session } from "../session/session.js";
import { whileAbridged } from "./abridging.js";
import { MOST_DURABLE_BYTES, planArchiving } from "./archive.js";
import { closedKey, tickClosed } from "./closed-items.js";
import { addToDailyLog, type Breadcrumb, breadcrumbsOf } from "./daily-log.js";
import { type Promotion, promote, removeDurable } from "./durable.js";
import { DurableSearch } from "./durable-search.js";
import { durableTexts, type FoldInput, withChanges } from "./fold-input.js";
import { type FoldRecord, readFoldRecord } from "./fold-record.js";
import { extendFoldRecord, type NewKeys } from "./fold-record-additions.js";
import { goneFrom, planRemovals } from "./fold-removals.js";
import { isJudged, judgedKey, wasPassedOver } from "./passed-over.js";
import { sealOf } from "./seals.js";
import { markSuperseded } from "./workstream-file.js";
import { foldWorkstream, workstreamKeys, workstreamOf } from "./workstream-fold.js";

export interface FoldPlan {
  /** The new text of each file that changes. */
  files: Map<string, string>;
  sessions: string[];
  promoted: number;
  duplicates: number;
  breadcrumbs: number;
  removed: number;
  archived: number;
}

export function planFold(input: FoldInput): FoldPlan {
  const { layout, record = readFoldRecord(input.read(layout.folded)), mostDurableBytes = MOST_DURABLE_BYTES } = input;
  const { files, removed } = planRemovals(input, record);
  const sessions = input.sessions.filter(({ marker }) => marker.state !== "abandoned");
  const { additions, files: added, ...counts } = planAdditions({ ...withChanges(input, files), sessions }, record);
  // The lines that durable memory has gained are shielded already.
  for (const [path, text] of added)
    files.set(path, isDurableFile(layout, path) ? text : shielded(input.read(path), text));

  const folded = [...new Set([...additions.keys(), ...removed.keys()])];
  const changed = withChanges(input, files);
  const isLarge = additions.size > 0 && Buffer.byteLength(changed.read(layout.durable) ?? "") > mostDurableBytes;
  const archiving = isLarge ? planArchiving(layout, durableTexts(changed), mostDurableBytes) : undefined;
  // Without git the files are written in this order, and each must be safe before the next counts on it.
  for (const [path, text] of archiving?.files ?? []) {
    files.delete(path);
    files.set(path, text);
  }
  if (additions.size > 0) {
    const sealed = withSeals({ ...input, sessions }, record, additions);
    files.set(layout.folded, extendFoldRecord(input.read(layout.folded), sealed));
  }
  return {
    ...counts,
    files,
    sessions: folded,
    removed: [...removed.values()].reduce((sum, ids) => sum + ids.size, 0),
    archived: archiving?.moved ?? 0,
  };
}

/**
 * The additions, with a seal for each session that needs nothing more. One that has lost a folded entry gets none,
 * since a merge may bring that line back. Nor does one with an entry that only this clone has forgotten.
 */
function withSeals({ sessions, forgotten, objectFormat }: FoldInput, record: FoldRecord, additions: NewKeys): NewKeys {
  const sealed = new Map(additions);
  for (const session of sessions.toSorted((a, b) => compareText(a.id, b.id))) {
    const added = additions.get(session.id) ?? [];
    const keys = [record.written.get(session.id) ?? "", ...added].join(" ");
    const hasWorkLeft =
      goneFrom(session, record, forgotten).length > 0 || session.entries.some(({ id }) => forgotten.has(id));
    if (keys === "" || hasWorkLeft) continue;
    const seal = sealOf(blobIdOf(session.text, objectFormat), keys);
    if (!keys.includes(seal)) sealed.set(session.id, new Set([...added, seal]));
  }
  return sealed;
}

function planAdditions(input: FoldInput, record: FoldRecord) {
  const { layout, read, forgotten } = input;
  const sessions = input.sessions.toSorted((a, b) => compareTimes(a.marker.started_at, b.marker.started_at));
  const unjudged = ({ id: session, entries }: Session) =>
    entries.filter(({ id, kind }) => isDurable(kind) && !forgotten.has(id) && !isJudged(id, session, record));
  const durable = new DurableSearch(sessions.length > 0 ? durableTexts(input) : new Map(), input.isExhaustive);
  const isUnfolded = (session: string, key: string) => !record.get(session)?.has(key) && !forgotten.has(key);
  const newEntries = ({ id: session, entries }: Session) =>
    entries.filter(({ id, kind }) => isDurable(kind) && isUnfolded(session, id));
  const lines = durable.linesLike([...new Set(sessions.flatMap((one) => [...newEntries(one), ...unjudged(one)]))]);
  const linesByDigest = groupBy(lines, digestAsLine);
  const additions: NewKeys = new Map();
  const candidates: Promotion[] = [];
  const breadcrumbs: Breadcrumb[] = [];

  for (const session of sessions) {
    const isNew = (key: string) => isUnfolded(session.id, key);
    const entries = newEntries(session);
    const passedOver = unjudged(session).filter((entry) =>
      wasPassedOver({ ...entry, source: session.id }, linesByDigest.get(digestAsLine(entry)) ?? [], record),
    );
    const crumbs = (layout.dailyLog ? breadcrumbsOf(session) : []).filter(({ key }) => isNew(key));
    const keys = [
      ...crumbs.map(({ key }) => key),
      ...entries.map(({ id }) => id),
      ...workstreamKeys(session).filter(isNew),
      ...(session.marker.closes ?? []).map(closedKey).filter(isNew),
      ...passedOver.map(({ id }) => judgedKey(id)),
    ];
    if (keys.length > 0) additions.set(session.id, new Set(keys));
    // The older workflow promoted by hand. Its choice of what to keep stands.
    if (session.olderForm && !record.has(session.id) && durable.cites(session.id)) continue;
    const { started_at } = session.marker;
    for (const entry of [...passedOver, ...entries]) {
      candidates.push({ entry, date: dateOf(entry.at ?? started_at), source: session.id });
    }
    if (!session.olderForm) for (const crumb of crumbs) breadcrumbs.push(crumb);
  }

  const files = workstreamFiles({ ...input, sessions }, additions);
  const replaced = successorsAmong(candidates.map(({ entry }) => entry));
  const successorOf = (id: string) => replaced.get(id) ?? durable.successorOf(id);
  // A decision may be superseded from another workstream, or from none.
  for (const path of new Set([...files.keys(), ...workstreamsWith([...replaced.keys()], input, record)])) {
    const text = files.get(path) ?? read(path) ?? "";
    const marked = markSuperseded(text, successorOf);
    if (marked !== text) files.set(path, marked);
  }
  for (const [path, text] of tickClosed(withChanges(input, files), record, additions)) files.set(path, text);

  const current = candidates.filter(({ entry }) => !successorOf(entry.id));
  // A superseded line gives way only if its session still holds it: one that was typed here has no other copy.
  const givesWay = ({ id, source }: PlacedEntry) => source !== undefined && successorOf(id) !== undefined;
  const { promotions, withTwins } = withoutDuplicates(
    current,
    lines.filter((line) => !givesWay(line)),
  );
  for (const { entry, source } of withTwins) additions.get(source)?.add(judgedKey(entry.id));
  if (promotions.length > 0) {
    for (const path of durable.pathsWithSuperseded(replaced.keys())) {
      const text = read(path) ?? "";
      const kept = removeDurable(text, givesWay);
      if (kept !== text) files.set(path, kept);
    }
    const kept = files.get(layout.durable) ?? read(layout.durable) ?? "";
    const add = (text: string) =>
      shielded(text, promote(text, promotions, { asLessons: layout.durableForm === "lessons" }));
    files.set(layout.durable, input.isExhaustive ? add(kept) : whileAbridged(kept, add));
  }
  for (const [date, ofDay] of groupBy(breadcrumbs, ({ at }) => dateOf(at))) {
    const path = layout.dailyLog?.(date);
    if (path) files.set(path, addToDailyLog(read(path), date, ofDay));
  }
  const duplicates = current.length - promotions.length;
  return { files, additions, promoted: promotions.length, duplicates, breadcrumbs: breadcrumbs.length };
}

function workstreamFiles(
  { layout, sessions, read }: Omit<FoldInput, "forgotten">,
  additions: NewKeys,
): Map<string, string> {
  const unfolded = sessions.flatMap((session) => {
    const [slug, keys] = [workstreamOf(session), additions.get(session.id)];
    return slug && keys ? [{ slug, session, keys }] : [];
  });
  const files = new Map<string, string>();
  for (const [slug, own] of groupBy(unfolded, (one) => one.slug)) {
    const path = layout.workstream(slug);
    const text = foldWorkstream(read(path), slug, own);
    if (text !== read(path)) files.set(path, text);
  }
  return files;
}

/** Leads from each superseded id to its successor's. */
function successorsAmong(entries: readonly Entry[]): Map<string, string> {
  return new Map(entries.flatMap(({ id, supersedes }) => supersedes.map((old) => [old, id] as const)));
}

/** The files of the workstreams that these entries were folded into. */
function workstreamsWith(
  ids: readonly string[],
  { layout, read }: Pick<FoldInput, "layout" | "read">,
  record: FoldRecord,
): string[] {
  return record.sessionsWith(new Set(ids)).flatMap((id) => {
    const path = isSessionId(id) ? layout.session(id) : undefined;
    const session = path && attempt(() => parseCopy(read(path), id, path)).value;
    const slug = session && workstreamOf(session);
    return slug ? layout.workstream(slug) : [];
  });
}

/** `withTwins` are the candidates that have the digest of a line or of an earlier candidate, promoted or not. */
function withoutDuplicates(candidates: readonly Promotion[], existing: readonly Entry[]) {
  const byDigest = groupBy(existing, digestAsLine);
  const ids = new Set(existing.map(({ id }) => id));
  const [promotions, withTwins]: [Promotion[], Promotion[]] = [[], []];
  for (const candidate of candidates.filter(({ entry }) => !ids.has(entry.id))) {
    const digest = digestAsLine(candidate.entry);
    const twins = byDigest.get(digest) ?? [];
    if (twins.length > 0) withTwins.push(candidate);
    if (twins.some((twin) => repeats(candidate.entry, twin))) continue;
    promotions.push(candidate);
    addTo(byDigest, digest, candidate.entry);
  }
  return { promotions, withTwins };
}

/** A line of durable memory has no checkbox. */
function digestAsLine(entry: Entry): string {
  return entryDigest({ ...entry, done: undefined });
}
