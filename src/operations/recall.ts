import { join } from "node:path";
import { callerFrom } from "../agents/caller.js";
import type { Delivery } from "../delivery/judging/verdict.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { entriesMovedTo } from "../freshness/moved-here.js";
import { type CitationVerdict, NO_VERDICT, type Verdict, verdictsOn, withJudge } from "../freshness/verdicts.js";
import type { Kind } from "../model/entry/entry.js";
import { requireKind } from "../model/entry/kinds.js";
import { type DigestEntry, digestEntry } from "../model/session/digest.js";
import { requireCount } from "../project/limits.js";
import { acrossScopes, openScope } from "../project/open/any-scope.js";
import type { Scope } from "../project/scope.js";
import type { Catalog } from "../search/catalog/catalog.js";
import {
  isAside,
  isRetired,
  type MemoryEntry,
  type RecordStatus,
  sourceOf,
} from "../search/catalog/source-contents.js";
import { describeDispute } from "../search/disputes.js";
import { historyOf } from "../search/history.js";
import { Memory, tickedIds, workstreamsIn } from "../search/memory.js";
import { readCatalogs } from "../sources/all.js";
import { deliveriesOf } from "../sources/entry-delivery.js";
import { hostedMemory } from "../sources/hosted.js";
import { branchChanges, filesToSearchBy } from "../sources/reading/changes.js";
import { citingSubjects } from "../sources/reading/citing-commits.js";
import { beginReading, keepEditsSeen, type Reading } from "../sources/reading/reading.js";
import { statIfPresent } from "../store/files.js";
import { pathFromTop } from "../store/paths.js";

export interface RecallOptions {
  /** Words, or an entry's id. Without any, the freshest entries come first. */
  query?: string | undefined;
  /** Only entries that concern this file or folder: they cite it, their globs cover it, or the file names them. */
  path?: string | undefined;
  /** Only entries that concern a file which this branch changes. */
  diff?: boolean | undefined;
  /** Also the entries of fetched branches that are not merged. Nothing is fetched. */
  remote?: boolean | undefined;
  kind?: Kind | undefined;
  /** Default: 10. */
  limit?: number | undefined;
}

export interface RecalledEntry extends DigestEntry {
  /** A record's title, and what it says of its own standing. Null for other entries. */
  title: string | null;
  status: RecordStatus | null;
  evidence: string[];
  /** The session that recorded it; for another source's entry, its file or URL. */
  source: string;
  /** The file and line that hold it; null for a private or hosted entry. */
  path: string | null;
  line: number | null;
  date: string | null;
  /** Null for an entry that git does not carry. */
  delivery: Delivery | null;
  /** It is in another worktree's or branch's session only. */
  unmerged: boolean;
  /** The branch that has an unmerged entry. */
  branch: string | null;
  private: boolean;
  stale: boolean;
  staleReason: string | null;
  /** What became of each file, folder, symbol and range of lines that it cites. */
  citations: CitationVerdict[];
  supersedes: string[];
  /** The entries that have replaced it. Such an entry is found only by its id, and counts as stale. */
  supersededBy: string[];
  /** The live entries that say otherwise: they replace it on another branch, or replace the same entry as it does. */
  disputedBy: string[];
  /** The same in words. */
  disputeReason: string | null;
  buildsOn: string[];
  /** In a workspace: the slug of the project that has it, or `workspace`. */
  project?: string;
}

export type HistoryEntry = Pick<
  RecalledEntry,
  "id" | "kind" | "text" | "source" | "date" | "unmerged" | "branch" | "supersedes" | "supersededBy"
>;

export interface RecallResult {
  entries: RecalledEntry[];
  /** For an id: that entry with all that it replaced and all that replaced it, oldest first. Empty if there are none. */
  history: HistoryEntry[];
  /** How many entries match, before the limit. */
  total: number;
  warnings: string[];
}

const DEFAULT_LIMIT = 10;

/** Ranked search of all sources, and at the top of a workspace of all its projects. It writes nothing to the work tree. */
export async function recall(env: Env, options: RecallOptions = {}): Promise<RecallResult> {
  requireCount("limit", options.limit);
  const kind = options.kind === undefined ? undefined : requireKind(options.kind);
  const words = options.query?.trim() || undefined;
  const scope = await openScope(env, { anywhere: true });
  const named = options.path === undefined ? undefined : pathInProject(scope, options.path);
  const own = beginReading(scope);
  const changing = options.diff || (words && !named) ? branchChanges(own, { exact: options.diff }) : undefined;
  const hosted = words ? [hostedMemory(words, callerFrom(env.variables)?.agent)] : [];
  const { results: scopes, warnings } = await acrossScopes(scope, async (one) => {
    const reading = one === scope ? own : beginReading(one);
    // The workspace's own memory is read once, with the workspace.
    const catalogs = await readCatalogs(reading, one === scope ? hosted : [], { alone: one !== scope });
    const fetched = options.remote
      ? [await (await import("../sources/own/remote-branches.js")).remoteCatalog(reading)]
      : [];
    await keepEditsSeen(reading);
    return { reading, catalogs, fetched };
  });
  // What was fetched comes last, so that it never stands in for an entry that is here.
  const memory = new Memory([
    ...scopes.flatMap(({ catalogs }) => catalogs),
    ...scopes.flatMap(({ fetched }) => fetched),
  ]);

  const subjects = words ? citingSubjects(own, memory) : undefined;
  const onlyAboutFiles = Boolean(named || options.diff);
  // Where the changed files only order the results, a search can do without them.
  const changes = await (options.diff ? changing : changing?.catch(() => undefined));
  const paths = [...(named ? [named] : []), ...(changes?.all ?? [])];
  const moved = named ? await withJudge(own, (judge) => entriesMovedTo(judge, memory, [named])) : [];
  const files = {
    ...filesToSearchBy(own, paths, onlyAboutFiles ? paths.length : undefined),
    movedHere: moved.map(({ id }) => id),
  };

  const hits = memory.search(
    { words, subjects, files, onlyAboutFiles, now: env.now().getTime() },
    { limit: options.limit ?? DEFAULT_LIMIT, accepts: (category) => !kind || category.kind === kind },
  );
  const asked = words && !onlyAboutFiles && !kind ? memory.find(words) : undefined;
  const aside = asked && isAside(asked) ? asked : undefined;
  // No search finds a superseded entry, or one that only repeats another.
  const hidden = asked && !aside && !isRetired(asked) && !memory.live(asked.id) ? [asked] : [];
  const found = aside ? [aside] : [...hidden, ...hits].slice(0, options.limit ?? DEFAULT_LIMIT);
  const recalled = new Map<MemoryEntry, RecalledEntry>();
  for (const { reading, catalogs } of scopes) {
    const { root } = reading.scope.here;
    const ofScope = found.filter(({ origin }) => scopes.length === 1 || origin.root === root);
    if (ofScope.length === 0) continue;
    for (const [entry, described] of await describe(reading, catalogs, memory, ofScope)) recalled.set(entry, described);
  }
  return {
    entries: found.flatMap((entry) => recalled.get(entry) ?? []),
    history: (asked ? historyOf(memory, asked.id) : []).map((entry) => toHistoryEntry(memory, entry)),
    total: aside ? 1 : hidden.length + hits.total,
    warnings: [...warnings, ...memory.warnings, ...((options.diff && changes?.warnings) || [])],
  };
}

async function describe(
  reading: Reading,
  catalogs: readonly Catalog[],
  memory: Memory,
  found: readonly MemoryEntry[],
): Promise<[MemoryEntry, RecalledEntry][]> {
  const { placement } = reading.scope;
  const deliveries = await deliveriesOf(reading, found);
  const verdicts = await verdictsOn(reading, found);
  const ticked = tickedIds(workstreamsIn(catalogs));
  return found.map((entry) => {
    const described = toRecalled(memory, entry, deliveries.get(entry.id), verdicts.get(entry.id) ?? NO_VERDICT);
    if (ticked.has(entry.id)) described.done = true;
    if (placement) described.project = entry.origin.reach === "workspace" ? "workspace" : placement.slug;
    return [entry, described];
  });
}

/** As git takes a path: relative to the current folder. A folder ends with a slash, and the top is empty. */
function pathInProject({ env, here }: Scope, given: string): string {
  const found = pathFromTop(here.root, env.cwd, given.replaceAll("\\", "/"));
  if (found === undefined)
    throw new MemnyxError("usage", `${given} is outside the work tree.`, "Give --path a file or folder inside it.");
  return found && statIfPresent(join(here.root, found))?.isDirectory() ? `${found}/` : found;
}

function toRecalled(
  memory: Memory,
  entry: MemoryEntry,
  delivery: Delivery | undefined,
  verdict: Verdict,
): RecalledEntry {
  const { origin } = entry;
  const inFile = !["private", "history", "hosted"].includes(origin.reach);
  const step = toHistoryEntry(memory, entry);
  const disputes = memory.disputes.get(entry.id) ?? [];
  const isReplaced = step.supersededBy.length > 0 && !isRetired(entry);
  return {
    ...digestEntry(entry),
    ...step,
    title: entry.title ?? null,
    status: entry.status ?? null,
    evidence: [...entry.evidence],
    path: inFile ? origin.path : null,
    line: inFile ? entry.line : null,
    delivery: delivery ?? null,
    private: origin.reach === "private",
    ...verdict,
    ...(isReplaced && { stale: true, staleReason: `superseded by ${step.supersededBy.join(", ")}` }),
    disputedBy: disputes.map(({ by }) => by.id),
    disputeReason: disputes.map(describeDispute).join("; ") || null,
    buildsOn: [...entry.buildsOn],
  };
}

function toHistoryEntry(memory: Memory, entry: MemoryEntry): HistoryEntry {
  const { id, kind, text, origin } = entry;
  const unmerged = origin.reach === "unmerged";
  return {
    id,
    kind,
    text,
    source: sourceOf(entry),
    date: entry.date ?? null,
    unmerged,
    branch: (unmerged && origin.branch) || null,
    supersedes: [...entry.supersedes],
    supersededBy: memory.supersededBy(id),
  };
}
