import type { Citation } from "../model/entry/citations.js";
import type { Kind } from "../model/entry/entry.js";
import { repeats } from "../model/entry/entry-digest.js";
import { afterFold, type Workstream } from "../model/shared/workstream.js";
import {
  type Catalog,
  type EntryCategory,
  entriesWithDigest,
  recordWithPassage,
  rowsOfCategories,
  rowsWithId,
} from "./catalog/catalog.js";
import { withClosed } from "./catalog/closing.js";
import { withConfirmations } from "./catalog/confirmations.js";
import { seriesOf } from "./catalog/mentions.js";
import { type MemoryEntry, newest, type SessionSummary } from "./catalog/source-contents.js";
import { citedIn } from "./catalog/table.js";
import { type Dispute, findDisputes, type Supersession } from "./disputes.js";
import { rowsNear } from "./near.js";
import { type CatalogView, rank, type SearchQuery } from "./ranking.js";
import { hideRepeats, isShown } from "./repeats.js";
import { type HitFilter, type Hits, Shortlist } from "./shortlist.js";

/** The catalogs of all sources as one. Of two entries with one id or the same words, the earlier catalog's is shown. */
export class Memory {
  /** For each id that is superseded here: its successor's id and time. */
  readonly successors = new Map<string, { id: string; time: number }>();
  /** All of them, also those that do not count here. */
  readonly supersessions: Supersession[] = [];
  readonly sessions: SessionSummary[];
  readonly warnings: string[];
  readonly notices: string[];
  readonly #views: CatalogView[];
  #workstreams: Workstream[] | undefined;
  #disputes: Map<string, Dispute[]> | undefined;

  constructor(catalogs: readonly Catalog[]) {
    this.#views = withClosed(withConfirmations(catalogs)).map((catalog) => ({ catalog, hidden: new Set() }));
    this.sessions = catalogs.flatMap(({ sessions }) => sessions);
    this.warnings = [...new Set(catalogs.flatMap(({ warnings }) => warnings))];
    this.notices = catalogs.flatMap(({ notices }) => notices);
    for (const view of this.#views) this.#applySuccessors(view);
    hideRepeats(this.#views.filter(({ catalog }) => catalog.shown > 0));
  }

  /** As fold will leave them. */
  get workstreams(): Workstream[] {
    this.#workstreams ??= workstreamsIn(this.#views.map(({ catalog }) => catalog));
    return this.#workstreams;
  }

  /** For each disputed entry's id, who disputes it. */
  get disputes(): ReadonlyMap<string, Dispute[]> {
    this.#disputes ??= findDisputes(this.supersessions, (id) => this.live(id));
    return this.#disputes;
  }

  /** How many entries may be shown. */
  get size(): number {
    return this.#views.reduce((sum, { catalog, hidden }) => sum + catalog.shown - hidden.size, 0);
  }

  /** What the names of numbered records begin with, such as `adr`. */
  get series(): string[] {
    return [...new Set(this.#views.flatMap(({ catalog }) => seriesOf(catalog.names)))];
  }

  /** How many entries of each kind may be shown. */
  sizeByKind(): Map<Kind, number> {
    const sizes = new Map<Kind, number>();
    for (const { catalog, hidden } of this.#views) {
      const { categories, numbers } = catalog;
      const hiddenOf = (index: number) => [...hidden].filter((row) => numbers.category[row] === index).length;
      for (const [index, { kind }] of categories.entries())
        sizes.set(kind, (sizes.get(kind) ?? 0) + (catalog.shownByCategory[index] ?? 0) - hiddenOf(index));
    }
    return sizes;
  }

  /** The workstream of the latest session that had one. */
  get lastWorkstream(): string | undefined {
    return newest(this.sessions.filter(({ workstream }) => workstream))?.workstream;
  }

  /** The latest finalized session on a workstream. */
  lastSessionOn(slug: string): SessionSummary | undefined {
    return newest(this.sessions.filter(({ state, workstream }) => state === "finalized" && workstream === slug));
  }

  search(query: SearchQuery, filter: HitFilter): Hits {
    return this.searchEach(query, { hits: filter }).hits;
  }

  /** The hits for each of several filters, for the cost of one search. */
  searchEach<Name extends string>(query: SearchQuery, filters: Record<Name, HitFilter>): Record<Name, Hits> {
    const lists = Object.entries<HitFilter>(filters).map(([name, filter]) => [name, new Shortlist(filter)] as const);
    rank(
      this.#views,
      query,
      lists.map(([, list]) => list),
    );
    return Object.fromEntries<Hits>(lists) as Record<Name, Hits>;
  }

  /** Every entry that may be shown, or those of some categories. It decodes them all, which a search need not. */
  entries(accepts: (category: EntryCategory) => boolean = () => true): MemoryEntry[] {
    return this.#shownAmong((catalog) => rowsOfCategories(catalog, accepts));
  }

  /** The ids of those entries, without decoding any. */
  ids(accepts: (category: EntryCategory) => boolean): string[] {
    return this.#views.flatMap((view) => {
      const ids = view.catalog.texts.ids.all();
      return rowsOfCategories(view.catalog, accepts).flatMap((row) => (isShown(view, row) && ids[row]) || []);
    });
  }

  /** The records that say that they no longer hold. */
  retiredRecords(): MemoryEntry[] {
    return this.#views.flatMap(({ catalog: { shown, searched, entryAt } }) =>
      Array.from({ length: searched - shown }, (_, offset) => entryAt(shown + offset)),
    );
  }

  /** The entries of one session or file that may be shown. */
  from(source: string): MemoryEntry[] {
    return this.#shownAmong(({ texts }) => texts.sources.rowsEqualTo(source));
  }

  /** Each path and symbol that some entry cites, once. */
  citedRefs(): string[] {
    return [...new Set(this.citations().map(({ ref }) => ref))];
  }

  /** The same, each with its form. */
  citations(): Citation[] {
    return this.#views.flatMap(({ catalog }) => citedIn(catalog));
  }

  /** The entries that may be shown and cite one of these. */
  citing(refs: readonly string[]): MemoryEntry[] {
    return this.#shownAmong(({ texts }) => {
      const rows = new Set<number>();
      texts.cited.searchAny(
        refs.map((ref) => `\n${ref}\n`),
        (row) => rows.add(row),
      );
      return [...rows].sort((a, b) => a - b);
    });
  }

  /** The entries that name this path or one that contains it, also those that are not shown. */
  naming(path: string): MemoryEntry[] {
    return this.#views.flatMap(({ catalog }) => {
      const rows = new Set<number>();
      catalog.texts.paths.search(path, (row) => rows.add(row));
      return [...rows].map(catalog.entryAt);
    });
  }

  /** The digests of all entries, as one text. */
  get digests(): string {
    return this.#views.map(({ catalog }) => catalog.texts.digests.joined().replaceAll("\0", " ")).join("");
  }

  /** The entries that may be shown and have this digest. */
  withDigest(digest: string): MemoryEntry[] {
    return this.#shownAmong(({ texts }) => texts.digests.rowsEqualTo(digest));
  }

  /** The ids of the entries that only repeat this one. */
  repeatsOf(id: string): string[] {
    const entry = this.find(id);
    const catalogs = this.#views.map(({ catalog }) => catalog);
    const twins = entry ? entriesWithDigest(catalogs, entry.digest).filter((twin) => repeats(twin, entry)) : [];
    return twins.flatMap((twin) => (twin.id === id || twin.done ? [] : twin.id));
  }

  /** The entry with this id, if it may be shown. */
  live(id: string): MemoryEntry | undefined {
    return this.#shownAmong(({ texts }) => texts.ids.rowsEqualTo(id))[0];
  }

  /** The ids of the entries that have replaced this one. None while it stands here. */
  supersededBy(id: string): string[] {
    const all = this.supersessions.filter(({ old }) => old === id);
    if (all.length === 0 || this.live(id)) return [];
    const counting = all.filter(({ isUnmerged }) => !isUnmerged);
    return [...new Set((counting.length > 0 ? counting : all).map(({ successor }) => successor))];
  }

  /** Some entries that may be shown and are worth comparing with a new one. See `rowsNear`. */
  near(stems: ReadonlySet<string>, files: readonly string[]): MemoryEntry[] {
    return this.#shownAmong((catalog) => rowsNear(catalog, stems, files));
  }

  /** Also finds an entry that is superseded, or is another's duplicate. A passage's id finds its record. */
  find(id: string): MemoryEntry | undefined {
    for (const { catalog } of this.#views) {
      const [row] = rowsWithId(catalog, id);
      if (row !== undefined) return catalog.entryAt(row);
    }
    return undefined;
  }

  #shownAmong(rowsIn: (catalog: Catalog) => number[]): MemoryEntry[] {
    return this.#views.flatMap((view) =>
      rowsIn(view.catalog)
        .filter((row) => isShown(view, row))
        .map(view.catalog.entryAt),
    );
  }

  #applySuccessors(own: CatalogView): void {
    const others = this.#views.filter((view) => view !== own && view.catalog.shown > 0);
    const withRecords = others.filter(({ catalog }) => catalog.passages.owners.length > 0);
    for (const [given, id, time, isUnmerged] of own.catalog.successors) {
      const old = supersededWith(given, withRecords);
      if (old === undefined) continue;
      this.supersessions.push({ old, successor: id, isUnmerged });
      if (isUnmerged) continue;
      this.successors.set(old, { id, time });
      for (const view of others) {
        for (const row of view.catalog.texts.ids.rowsEqualTo(old)) if (isShown(view, row)) view.hidden.add(row);
      }
    }
  }
}

/** An item counts as done from the moment that a session ticks it, which its file shows only after the fold. */
export function tickedIds(workstreams: readonly Workstream[]): Set<string | undefined> {
  return new Set(workstreams.flatMap(({ items }) => items.flatMap(({ id, done }) => (done ? id : []))));
}

export function workstreamsIn(catalogs: readonly Catalog[]): Workstream[] {
  const closed = new Set(catalogs.flatMap((catalog) => catalog.closed));
  const ticked = <T extends Workstream>(one: T): T => ({
    ...one,
    items: one.items.map((item) => (closed.has(item.id ?? "") ? { ...item, done: true } : item)),
  });
  return afterFold(
    catalogs.flatMap(({ workstreams }) => workstreams.map(ticked)),
    catalogs.flatMap(({ contributions }) => contributions.map(ticked)),
  );
}

/** To supersede a passage is to supersede the record that shows it. A record that does not show it stands. */
function supersededWith(id: string, views: readonly CatalogView[]): string | undefined {
  for (const { catalog } of views) {
    const record = recordWithPassage(catalog, id);
    if (record) return record.isShown ? catalog.texts.ids.at(record.row) : undefined;
  }
  return id;
}
