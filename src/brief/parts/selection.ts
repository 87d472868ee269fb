import type { Kind } from "../../model/entry/entry.js";
import { isDurable } from "../../model/entry/kinds.js";
import type { EntryCategory } from "../../search/catalog.js";
import type { Memory } from "../../search/memory.js";
import type { SearchQuery } from "../../search/ranking.js";
import type { HitFilter } from "../../search/shortlist.js";
import type { MemoryEntry } from "../../search/source-contents.js";

/** An entry goes to the first of these that wants it. */
const GROUPS = [
  "permanent",
  "own",
  "unmerged",
  "relevant",
  "latest",
  "decisions",
  "state",
  "open",
  "learnings",
  "notes",
] as const;
type Group = (typeof GROUPS)[number];

/** The entries that each section may show, best first. */
export type SelectedEntries = Record<Group, MemoryEntry[]>;

const BY_KIND: Record<Kind, Group | undefined> = {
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

/** Below this, an entry shares no more than a common word with the intent. */
const RELEVANT_FROM = 0.25;
/** Further matches would only repeat the best ones. They still lead the sections of their kinds. */
const RELEVANT_SHARE = 0.25;
const LATEST = 3;
/** What a line holds besides the entry's text, at the least. */
const LINE_OVERHEAD = 50;

export interface SelectionOptions {
  /** The session that the reader works in. */
  session: string | undefined;
  budget: number;
  /** The ids of entries that the brief shows in another way. */
  shownElsewhere?: ReadonlySet<string>;
}

export function selectEntries(memory: Memory, query: SearchQuery, options: SelectionOptions): SelectedEntries {
  const { session, budget, shownElsewhere } = options;
  const limit = Math.ceil(budget / LINE_OVERHEAD);
  const lists = memory.searchEach(
    { ...query, includeMisses: true },
    mapGroups((group) => filterFor(group, limit)),
  );

  const own = (session ? memory.from(session) : []).filter(({ done }) => !done).reverse();
  own.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  // Where not everything fits, what was just recorded is shown whatever its subject: nobody knows yet to ask for it.
  const isCrowded = memory.size * LINE_OVERHEAD * 4 > budget;
  const latest = isCrowded ? [...lists.latest] : [];
  // Sections that could each fill the brief will have to share it, so there is no need to decode that much for each.
  const plentiful = GROUPS.filter((group) => group !== "latest" && group !== "relevant" && lists[group].total >= limit);
  const placed = new Set(shownElsewhere);
  return mapGroups((group) => {
    if (group === "own") return fill(own, budget, placed);
    if (group === "latest") return fill(latest, budget, placed);
    if (group === "relevant") {
      // Far down among the matches, one of the latest might be cut.
      const isSafe = (entry: MemoryEntry, index: number) => index === 0 || !latest.some(({ id }) => id === entry.id);
      return fill(lists.relevant, budget * RELEVANT_SHARE, placed, isSafe);
    }
    const sharers = group === "permanent" || group === "unmerged" ? 1 : Math.max(1, plentiful.length);
    return fill(lists[group], budget / sharers, placed);
  });
}

function filterFor(group: Group, limit: number): HitFilter {
  const isByKind = (category: EntryCategory) =>
    category.kind !== "breadcrumb" && usualGroup(category) === BY_KIND[category.kind];
  if (group === "relevant") return { limit, accepts: isByKind, minRelevance: RELEVANT_FROM };
  if (group !== "latest") return { limit, accepts: (category) => usualGroup(category) === group };
  return {
    limit: LATEST,
    order: "time",
    accepts: (one) => isByKind(one) && (isDurable(one.kind) || one.kind === "note"),
  };
}

/** Where an entry goes unless it is the session's own, relevant, or among the latest. */
function usualGroup({ kind, decay, done, unmerged }: EntryCategory): Group | undefined {
  if (done) return undefined;
  if (decay === "permanent") return "permanent";
  return BY_KIND[kind] && (unmerged ? "unmerged" : BY_KIND[kind]);
}

function mapGroups<T>(make: (group: Group) => T): Record<Group, T> {
  return Object.fromEntries(GROUPS.map((group) => [group, make(group)])) as Record<Group, T>;
}

/** As many as could fit in `room`, of those that are not placed yet. */
function fill(
  entries: Iterable<MemoryEntry>,
  room: number,
  placed: Set<string>,
  isWanted = (_entry: MemoryEntry, _index: number) => true,
): MemoryEntry[] {
  const taken: MemoryEntry[] = [];
  let left = room;
  for (const entry of entries) {
    if (left < 0) break;
    if (placed.has(entry.id) || !isWanted(entry, taken.length)) continue;
    placed.add(entry.id);
    taken.push(entry);
    left -= LINE_OVERHEAD + Math.min(entry.text.length, 120);
  }
  return taken;
}
