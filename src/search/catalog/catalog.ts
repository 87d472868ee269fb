import type { Decay, Kind } from "../../model/entry/entry.js";
import type { Contribution, Workstream } from "../../model/shared/workstream.js";
import type { Confirmation, FileFormat, MemoryEntry, SessionSummary } from "./source-contents.js";
import type { CatalogTerms } from "./term-index.js";
import type { Column, TextColumn } from "./text-column.js";

export const TEXTS = ["ids", "digests", "sources", "paths", "cited"] as const;

/** What entries can be filtered by without being decoded. */
export interface EntryCategory {
  kind: Kind;
  decay: Decay;
  done: boolean;
  unmerged: boolean;
  format: FileFormat;
  /** Whether age lowers its rank. */
  ages: boolean;
  /** It is superseded, rejected or deprecated. */
  isRetired: boolean;
  hasGlobs: boolean;
  hasErrorText: boolean;
  loadedBy: readonly string[];
}

/** What a catalog holds besides its entries. */
export interface CatalogFacts {
  /** The rows from here on do not count as memory: superseded entries and duplicates. They can be referred to. */
  shown: number;
  /** The rows between `shown` and here are records that say that they no longer hold. A search that matches finds them. */
  searched: number;
  /** Each time that an entry names another as superseded. An unmerged one hides nothing in other catalogs. */
  successors: [old: string, successor: string, time: number, isUnmerged: boolean][];
  /** See `SourceContents`. */
  closed: string[];
  confirmations: Confirmation[];
  sessions: SessionSummary[];
  workstreams: Workstream[];
  contributions: Contribution[];
  warnings: string[];
  notices: string[];
}

/**
 * Entries by column, so that ten thousand can be read from a file and ranked without making an object of each. Only
 * `search/` reads the columns.
 */
export interface EntryColumns {
  /** Each category that occurs. */
  categories: EntryCategory[];
  /** See `namesOf`. */
  names: [name: string, row: number][];
  globs: [glob: string, row: number][];
  texts: Record<(typeof TEXTS)[number], Column>;
  /** The ids of records' passages. Each `owners` value is twice its record's row, plus 1 if the record shows it. */
  passages: { ids: TextColumn; owners: Uint32Array };
  /** `category` is an index into `categories`, `similarity` is a percentage, and a `time` of 0 is unknown. */
  numbers: { category: Uint32Array; similarity: Uint8Array; time: Float64Array };
  terms(): CatalogTerms;
  /** Every word as it was written, for correcting a misspelt one. */
  vocabulary(): string;
  entryAt(row: number): MemoryEntry;
}

/** All that readers know of one source. */
export interface Catalog extends CatalogFacts, EntryColumns {
  /** How many of the shown rows each category has. */
  shownByCategory: number[];
}

export function countShown(
  { categories, numbers }: Pick<EntryColumns, "categories" | "numbers">,
  shown: number,
): number[] {
  const counts = categories.map(() => 0);
  for (const one of numbers.category.subarray(0, shown)) counts[one] = (counts[one] ?? 0) + 1;
  return counts;
}

/** In order. */
export function rowsOfCategories(
  { categories, numbers: { category } }: Catalog,
  accepts: (category: EntryCategory) => boolean,
): number[] {
  const isAccepted = categories.map((one) => accepts(one));
  const rows: number[] = [];
  for (let row = 0; row < category.length; row++) if (isAccepted[category[row] ?? 0]) rows.push(row);
  return rows;
}

/** The record that has a passage with this id, and whether its text shows that passage. */
export function recordWithPassage({ passages }: Catalog, id: string): { row: number; isShown: boolean } | undefined {
  const owner = passages.owners.length > 0 ? passages.owners[passages.ids.rowsEqualTo(id)[0] ?? -1] : undefined;
  return owner === undefined ? undefined : { row: owner >> 1, isShown: owner % 2 === 1 };
}

/** The rows that an id leads to: the entry's own, or its record's. */
export function rowsWithId(catalog: Catalog, id: string): number[] {
  const rows = catalog.texts.ids.rowsEqualTo(id);
  return rows.length > 0 ? rows : [recordWithPassage(catalog, id)?.row ?? []].flat();
}

/** The entries with this digest, also those that are superseded. */
export function entriesWithDigest(catalogs: readonly Catalog[], digest: string): MemoryEntry[] {
  return catalogs.flatMap(({ texts, entryAt }) => texts.digests.rowsEqualTo(digest).map(entryAt));
}
