import { DECAYS, KIND_NAMES, type Kind } from "../../model/entry/entry.js";
import { isDurable } from "../../model/entry/kinds.js";
import { FLAGS } from "../../search/catalog.js";
import type { Memory } from "../../search/memory.js";
import { type Ranking, rank, type SearchQuery } from "../../search/ranking.js";
import { Shortlist } from "../../search/shortlist.js";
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
  now: number;
  /** The ids of entries that the brief shows in another way. */
  shownElsewhere?: ReadonlySet<string>;
}

export function selectEntries(
  memory: Memory,
  question: SearchQuery,
  { session, budget, now, shownElsewhere }: SelectionOptions,
): SelectedEntries {
  const most = Math.ceil(budget / LINE_OVERHEAD);
  const lists = mapGroups((group) => new Shortlist(group === "latest" ? LATEST : most));
  for (const ranking of rank(memory, question, now)) offerAll(ranking, lists);

  const own = (session ? memory.from(session) : []).filter(({ entry }) => !entry.done).reverse();
  own.sort((a, b) => (b.entry.time ?? 0) - (a.entry.time ?? 0));
  // Where not everything fits, what was just recorded is shown whatever its subject: nobody knows yet to ask for it.
  const isCrowded = memory.size * LINE_OVERHEAD * 4 > budget;
  const latest = isCrowded ? [...lists.latest.entries()] : [];
  const isLatest = (known: MemoryEntry) => latest.some(({ entry }) => entry.id === known.entry.id);
  // Sections that could each fill the brief will have to share it, so there is no need to decode that much for each.
  const plentiful = GROUPS.filter((group) => group !== "latest" && group !== "relevant" && lists[group].isFull);
  const placed = new Set(shownElsewhere);
  return mapGroups((group) => {
    if (group === "own") return fill(own, budget, placed);
    if (group === "latest") return fill(latest, budget, placed);
    if (group === "relevant") {
      // Far down among the matches, one of the latest might be cut.
      const isSafe = (known: MemoryEntry, index: number) => index === 0 || !isLatest(known);
      return fill(lists.relevant.entries(), budget * RELEVANT_SHARE, placed, isSafe);
    }
    const sharers = group === "permanent" || group === "unmerged" ? 1 : Math.max(1, plentiful.length);
    return fill(lists[group].entries(), budget / sharers, placed);
  });
}

function offerAll({ catalog, byWords, byPaths, scores }: Ranking, lists: Record<Group, Shortlist>): void {
  const { kinds, decays, times, flags } = catalog.numbers;
  const { relevant, latest } = lists;
  const { done, unmerged } = FLAGS;
  const permanent = DECAYS.indexOf("permanent");
  const listsByKind = KIND_NAMES.map((kind) => BY_KIND[kind] && lists[BY_KIND[kind]]);
  const mayBeLatest = KIND_NAMES.map((kind) => isDurable(kind) || kind === "note");
  for (let row = scores.length - 1; row >= 0; row--) {
    const score = scores[row] ?? 0;
    const flag = flags[row] ?? 0;
    if (score === 0 || flag & done) continue;
    const kind = kinds[row] ?? 0;
    const ofKind = listsByKind[kind];
    if (decays[row] === permanent) lists.permanent.offer(catalog, row, score);
    else if (ofKind && flag & unmerged) lists.unmerged.offer(catalog, row, score);
    else if (ofKind) {
      // Most rows are below every floor, and then cost no call.
      if (score >= ofKind.floor) ofKind.offer(catalog, row, score);
      if (score >= relevant.floor && (byWords[row] ?? 0) + (byPaths[row] ?? 0) >= RELEVANT_FROM)
        relevant.offer(catalog, row, score);
      const time = mayBeLatest[kind] && times[row];
      if (time && time >= latest.floor) latest.offer(catalog, row, time);
    }
  }
}

function mapGroups<T>(make: (group: Group) => T): Record<Group, T> {
  return Object.fromEntries(GROUPS.map((group) => [group, make(group)])) as Record<Group, T>;
}

/** As many as could fit in `room`, of those that are not placed yet. */
function fill(
  entries: Iterable<MemoryEntry>,
  room: number,
  placed: Set<string>,
  isWanted = (_known: MemoryEntry, _index: number) => true,
): MemoryEntry[] {
  const taken: MemoryEntry[] = [];
  let left = room;
  for (const known of entries) {
    if (left < 0) break;
    if (placed.has(known.entry.id) || !isWanted(known, taken.length)) continue;
    placed.add(known.entry.id);
    taken.push(known);
    left -= LINE_OVERHEAD + Math.min(known.entry.text.length, 120);
  }
  return taken;
}
