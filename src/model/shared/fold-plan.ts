import { attempt } from "../../errors.js";
import { shielded } from "../../markdown/formatters.js";
import { addTo, groupBy } from "../../text/groups.js";
import { compareTimes, dateOf } from "../../text/time.js";
import type { Entry, PlacedEntry } from "../entry/entry.js";
import { entryDigest, repeats } from "../entry/entry-digest.js";
import { isDurable } from "../entry/kinds.js";
import type { Layout } from "../layout.js";
import { isSessionId } from "../naming.js";
import { parseCopy, type Session } from "../session/session.js";
import { addToDailyLog, type Breadcrumb, breadcrumbsOf } from "./daily-log.js";
import { type Promotion, promote, readDurable, removeDurable } from "./durable.js";
import { extendFoldRecord, type FoldRecord, readFoldRecord } from "./fold-record.js";
import { planRemovals } from "./fold-removals.js";
import { judgedKey, wasPassedOver } from "./passed-over.js";
import { markSuperseded } from "./workstream-file.js";
import { foldWorkstream, workstreamKeys, workstreamOf } from "./workstream-fold.js";

export interface FoldInput {
  layout: Layout;
  sessions: readonly Session[];
  /** A shared file as it is before the fold. */
  read(path: string): string | undefined;
  /** Ids that `forget` has purged. */
  forgotten: ReadonlySet<string>;
}

export interface FoldPlan {
  /** The new text of each file that changes. */
  files: Map<string, string>;
  sessions: string[];
  promoted: number;
  duplicates: number;
  breadcrumbs: number;
  removed: number;
}

export function planFold(input: FoldInput): FoldPlan {
  const record = readFoldRecord(input.read(input.layout.folded));
  const { files, removed } = planRemovals(input, record);
  const sessions = input.sessions.filter(({ marker }) => marker.state !== "abandoned");
  const plan = planAdditions({ ...input, sessions, read: (path) => files.get(path) ?? input.read(path) }, record);
  return {
    ...plan,
    files: new Map([
      ...files,
      ...[...plan.files].map(([path, text]) => [path, shielded(input.read(path), text)] as const),
    ]),
    sessions: [...new Set([...plan.sessions, ...removed.keys()])],
    removed: [...removed.values()].reduce((sum, ids) => sum + ids.size, 0),
  };
}

function planAdditions(
  { layout, sessions, read, forgotten }: FoldInput,
  record: FoldRecord,
): Omit<FoldPlan, "removed"> {
  const durable = readDurable(read(layout.durable) ?? "");
  const cited = new Set(durable.map(({ source }) => source));
  const linesByDigest = groupBy(durable, digestAsLine);
  const additions: FoldRecord = new Map();
  const candidates: Promotion[] = [];
  const breadcrumbs: Breadcrumb[] = [];

  const inOrder = sessions.toSorted((a, b) => compareTimes(a.marker.started_at, b.marker.started_at));
  for (const session of inOrder) {
    const isNew = (key: string) => !record.get(session.id)?.has(key) && !forgotten.has(key);
    const entries = session.entries.filter(({ id, kind }) => isDurable(kind) && isNew(id));
    const passedOver = session.entries.filter(
      (entry) =>
        isDurable(entry.kind) &&
        !forgotten.has(entry.id) &&
        wasPassedOver({ ...entry, source: session.id }, linesByDigest.get(digestAsLine(entry)) ?? [], record),
    );
    const crumbs = (layout.dailyLog ? breadcrumbsOf(session) : []).filter(({ key }) => isNew(key));
    const keys = [
      ...crumbs.map(({ key }) => key),
      ...entries.map(({ id }) => id),
      ...workstreamKeys(session).filter(isNew),
      ...passedOver.map(({ id }) => judgedKey(id)),
    ];
    if (keys.length > 0) additions.set(session.id, new Set(keys));
    // The older workflow promoted by hand. Its choice of what to keep stands.
    if (session.olderForm && cited.has(session.id) && !record.has(session.id)) continue;
    const { started_at } = session.marker;
    for (const entry of [...passedOver, ...entries]) {
      candidates.push({ entry, date: dateOf(entry.at ?? started_at), source: session.id });
    }
    if (!session.olderForm) breadcrumbs.push(...crumbs);
  }

  const files = workstreamFiles({ layout, sessions: inOrder, read }, additions);
  const superseded = successorsAmong([...durable, ...candidates.map(({ entry }) => entry)]);
  // A decision may be superseded from another workstream, or from none.
  const replaced = candidates.flatMap(({ entry }) => entry.supersedes);
  for (const path of new Set([...files.keys(), ...workstreamsWith(replaced, { layout, read }, record)])) {
    const text = files.get(path) ?? read(path) ?? "";
    const marked = markSuperseded(text, superseded);
    if (marked !== text) files.set(path, marked);
  }
  const current = candidates.filter(({ entry }) => !superseded.has(entry.id));
  // A superseded line gives way only if its session still holds it: one that was typed here has no other copy.
  const givesWay = ({ id, source }: PlacedEntry) => superseded.has(id) && source !== undefined;
  const { promotions, withTwins } = withoutDuplicates(
    current,
    durable.filter((entry) => !givesWay(entry)),
  );
  for (const { entry, source } of withTwins) additions.get(source)?.add(judgedKey(entry.id));
  if (promotions.length > 0) {
    const kept = removeDurable(read(layout.durable) ?? "", givesWay);
    files.set(layout.durable, promote(kept, promotions, { asLessons: layout.durableForm === "lessons" }));
  }
  for (const date of new Set(breadcrumbs.map(({ at }) => dateOf(at)))) {
    const path = layout.dailyLog?.(date);
    const ofDay = breadcrumbs.filter(({ at }) => at.startsWith(date));
    if (path) files.set(path, addToDailyLog(read(path), date, ofDay));
  }
  if (additions.size > 0) files.set(layout.folded, extendFoldRecord(read(layout.folded), additions));
  return {
    files,
    sessions: [...additions.keys()],
    promoted: promotions.length,
    duplicates: current.length - promotions.length,
    breadcrumbs: breadcrumbs.length,
  };
}

function workstreamFiles(
  { layout, sessions, read }: Omit<FoldInput, "forgotten">,
  additions: FoldRecord,
): Map<string, string> {
  const unfolded = sessions.flatMap((session) => {
    const [slug, keys] = [workstreamOf(session), additions.get(session.id)];
    return slug && keys ? [{ slug, session, keys }] : [];
  });
  const files = new Map<string, string>();
  for (const slug of new Set(unfolded.map((one) => one.slug))) {
    const path = layout.workstream(slug);
    const text = foldWorkstream(
      read(path),
      slug,
      unfolded.filter((one) => one.slug === slug),
    );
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
  const sources = ids.length > 0 ? [...record].filter(([, keys]) => ids.some((id) => keys.has(id))) : [];
  return sources.flatMap(([id]) => {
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
