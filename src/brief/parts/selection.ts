import { daysSince } from "../../model/entry/decay.js";
import type { Kind } from "../../model/entry/entry.js";
import { isDurable } from "../../model/entry/kinds.js";
import type { EntryCategory } from "../../search/catalog/catalog.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import type { SearchQuery } from "../../search/ranking.js";
import type { HitFilter } from "../../search/shortlist.js";

type KindGroup = "decisions" | "state" | "open" | "learnings" | "notes";
export type Group = KindGroup | "permanent" | "own" | "best" | "further" | "unmerged" | "latest";

export interface Selection {
  /**
   * - `whole`: memory is so small that counting entries would save nothing.
   * - `focused`: what matches the intent, and the little that holds for any work.
   * - `overview`: there is no intent to go by, so some entries of each kind.
   */
  extent: "whole" | "focused" | "overview";
  /** How many entries match the intent. */
  matches: number;
  /** The entries that each section may show, best first. None is in two groups. */
  groups: Record<Group, MemoryEntry[]>;
}

export interface SelectionOptions {
  /** The session that the reader works in. */
  session: string | undefined;
  budget: number;
  /** The reader said what the work is. Otherwise the query is a guess from the branch. */
  isStated: boolean;
  /** The id of the coding agent that reads. */
  reader: string | undefined;
  /** The ids of entries that the brief shows in another way. */
  shownElsewhere: ReadonlySet<string>;
}

const BY_KIND: Record<Kind, KindGroup | undefined> = {
  decision: "decisions",
  fact: "decisions",
  status: "state",
  risk: "open",
  followup: "open",
  question: "open",
  pitfall: "learnings",
  preference: "learnings",
  note: "notes",
  approach: "notes",
  breadcrumb: undefined,
};
const KIND_GROUPS = ["decisions", "state", "open", "learnings", "notes"] as const;

/** How many entries a brief has at most, of a memory that is not shown whole. */
const MOST = {
  best: 3,
  aboutFiles: 3,
  further: 12,
  furtherOfGuess: 6,
  unmergedPitfalls: 10,
  unmerged: 3,
  latest: 3,
  state: 3,
  open: 5,
  preferences: 3,
};
const SMALL_MEMORY = 10;
/** Below this, an entry shares no more than a common word with the intent. */
const MATCHES_FROM = 0.25;
/** Below this, an entry only cites a wide folder around a changed file, or many other files too. */
const ABOUT_FILES_FROM = 0.4;
/** For so long, an entry is shown whatever its subject: nobody knows yet to ask for it. */
const NEW_FOR_DAYS = 7;
/** What a line holds besides the entry's text, at the least. */
const LINE_OVERHEAD = 50;
const USUAL_LINE = 200;

export function selectEntries(memory: Memory, query: SearchQuery, options: SelectionOptions): Selection {
  const { session, budget, isStated, shownElsewhere } = options;

  const placed = new Set(shownElsewhere);
  const isSmall = memory.size <= Math.min(SMALL_MEMORY, budget / USUAL_LINE);
  const lists = memory.searchEach({ ...query, includeMisses: true }, filtersFor(options, isStated && !isSmall));
  const matches = lists.matches.total;
  // A guess may be wrong, so it narrows only a memory that an overview could not hold anyway.
  const isFocused = isStated || (matches >= MOST.best && memory.size * USUAL_LINE > budget / 2);
  const extent = isSmall ? "whole" : isFocused ? "focused" : "overview";
  const few = (entries: Iterable<MemoryEntry>, most: number) =>
    take(entries, placed, { room: budget, most: isSmall ? undefined : most });

  const recorded = (session ? memory.from(session) : []).filter(({ done }) => !done).reverse();
  recorded.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  const isNew = ({ time = 0 }: MemoryEntry) => daysSince(time, query.now) <= NEW_FOR_DAYS;
  const bestMatches = () => few(lists.matches, MOST.best);
  const aboutFiles = () => few(lists.aboutFiles, MOST.aboutFiles);
  // An entry goes to the first group that takes it.
  const leading = {
    permanent: take(lists.permanent, placed, { room: budget }),
    own: take(recorded, placed, { room: budget }),
    // The files are surer than words that were guessed.
    best: isStated ? [...bestMatches(), ...aboutFiles()] : [...aboutFiles(), ...bestMatches()],
    unmerged: [...few(lists.unmergedPitfalls, MOST.unmergedPitfalls), ...few(lists.unmerged, MOST.unmerged)],
    latest: isSmall ? [] : few(isFocused ? [...lists.latest].filter(isNew) : lists.latest, MOST.latest),
    further: few(lists.matches, isStated ? MOST.further : MOST.furtherOfGuess),
  };
  if (extent === "focused") {
    const [state, open] = [few(lists.state, MOST.state), few(lists.open, MOST.open)];
    const learnings = few(lists.preferences, MOST.preferences);
    return { extent, matches, groups: { ...leading, state, open, learnings, decisions: [], notes: [] } };
  }
  // Sections that could each fill the brief will have to share it, so there is no need to decode that much for each.
  const sharers = KIND_GROUPS.filter((group) => lists[group].total * LINE_OVERHEAD >= budget).length;
  const byKind = mapKindGroups((group) => take(lists[group], placed, { room: budget / Math.max(1, sharers) }));
  return { extent, matches, groups: { ...leading, ...byKind } };
}

function filtersFor({ budget, reader, isStated }: SelectionOptions, isFocused: boolean) {
  // A large memory is quicker to search without the lists that will not be shown.
  const isNeeded = (group: KindGroup) => !isFocused || group === "state" || group === "open";
  const limit = Math.ceil(budget / LINE_OVERHEAD);
  const mayShow = ({ done, loadedBy }: EntryCategory) => !done && !loadedBy.includes(reader ?? "");
  // A rule for certain files, and a record that no longer holds, are shown only where they match the work.
  const general = (accepts: (category: EntryCategory) => boolean): HitFilter => ({
    limit,
    accepts: (one) => mayShow(one) && !one.hasGlobs && !one.isRetired && accepts(one),
  });
  const merged = (accepts: (kind: Kind) => boolean) => general(({ kind, unmerged }) => !unmerged && accepts(kind));
  return {
    ...mapKindGroups((group) => merged((kind) => isNeeded(group) && BY_KIND[kind] === group)),
    permanent: general(({ decay }) => decay === "permanent"),
    matches: { limit, minMatch: MATCHES_FROM, accepts: (one) => mayShow(one) && one.kind !== "breadcrumb" },
    // A pitfall or a rule for a changed file applies whatever the work on it is.
    aboutFiles: {
      limit,
      minFileMatch: ABOUT_FILES_FROM,
      accepts: (one) => mayShow(one) && (one.kind === "pitfall" || one.hasGlobs || (!isStated && isDurable(one.kind))),
    },
    unmergedPitfalls: general(({ kind, unmerged }) => unmerged && kind === "pitfall"),
    unmerged: general(({ kind, unmerged }) => unmerged && kind !== "pitfall" && kind !== "breadcrumb"),
    latest: { ...merged((kind) => isDurable(kind) || kind === "note"), limit: MOST.latest, order: "time" },
    preferences: merged((kind) => kind === "preference"),
  } satisfies Record<string, HitFilter>;
}

function mapKindGroups<T>(make: (group: KindGroup) => T): Record<KindGroup, T> {
  return Object.fromEntries(KIND_GROUPS.map((group) => [group, make(group)])) as Record<KindGroup, T>;
}

/** Places as many as could fit in `room` characters, of those that are not placed yet. */
function take(
  entries: Iterable<MemoryEntry>,
  placed: Set<string>,
  { room, most }: { room: number; most?: number | undefined },
): MemoryEntry[] {
  const taken: MemoryEntry[] = [];
  let left = room;
  for (const entry of entries) {
    if (left < 0 || taken.length === most) break;
    if (placed.has(entry.id)) continue;
    placed.add(entry.id);
    taken.push(entry);
    left -= LINE_OVERHEAD + Math.min((entry.title ?? entry.text).length, 120);
  }
  return taken;
}
