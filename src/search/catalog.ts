import { symbolRefs } from "../model/entry/citations.js";
import type { Decay, Kind } from "../model/entry/entry.js";
import { KINDS } from "../model/entry/kinds.js";
import type { Contribution, Workstream } from "../model/shared/workstream.js";
import { searchTerms, writtenWords } from "../text/words.js";
import { namesOf, seriesOf } from "./mentions.js";
import {
  type Confirmation,
  type FileFormat,
  isRetired,
  type MemoryEntry,
  type Origin,
  type SessionSummary,
  sourceOf,
} from "./source-contents.js";
import { indexTerms, type TermIndex } from "./term-index.js";
import { TextColumn } from "./text-column.js";

const TEXTS = ["ids", "digests", "sources", "paths", "cited"] as const;
/** Most of these lists are empty, and are then not stored. */
const EMPTY_LISTS = { evidence: [], supersedes: [], buildsOn: [], citations: [] };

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
 * One source's entries by column, so that ten thousand can be read from a file and ranked without making an object of
 * each. Only this folder reads the columns.
 */
export interface Catalog extends CatalogFacts {
  /** Each category that occurs. */
  categories: EntryCategory[];
  /** How many of the shown rows each category has. */
  shownByCategory: number[];
  /** See `namesOf` and `seriesOf`. */
  names: [name: string, row: number][];
  series: string[];
  globs: [glob: string, row: number][];
  texts: Record<(typeof TEXTS)[number], TextColumn>;
  /** The ids of records' passages. Each `owners` value is twice its record's row, plus 1 if the record shows it. */
  passages: { ids: TextColumn; owners: Uint32Array };
  /** `category` is an index into `categories`, `similarity` is a percentage, and a `time` of 0 is unknown. */
  numbers: { category: Uint32Array; similarity: Uint8Array; time: Float64Array };
  index(): TermIndex;
  /** Every word as it was written, for correcting a misspelt one. */
  vocabulary(): string;
  entryAt(row: number): MemoryEntry;
}

export function catalogOf(rows: readonly MemoryEntry[], facts: CatalogFacts): Catalog {
  const text = (value: (entry: MemoryEntry) => string) => TextColumn.of(rows.map(value));
  const categories = distinct(rows.map(categoryOf));
  const shownByCategory = categories.texts.map(() => 0);
  for (const one of categories.indexes.subarray(0, facts.shown)) shownByCategory[one] = (shownByCategory[one] ?? 0) + 1;
  const names = namesOf(rows);
  let index: TermIndex | undefined;
  let vocabulary: string | undefined;
  let cited: TextColumn | undefined;
  return {
    ...facts,
    categories: categories.texts.map((category) => JSON.parse(category) as EntryCategory),
    shownByCategory,
    names,
    series: seriesOf(names),
    globs: rows.flatMap(({ globs = [] }, row) => globs.map((glob): [string, number] => [glob, row])),
    texts: {
      ids: text(({ id }) => id),
      digests: text(({ digest }) => digest),
      sources: text(sourceOf),
      paths: text(({ citations }) => ` ${citations.map(({ ref }) => ref).join(" ")} `.replaceAll("/ ", " ")),
      // Most reads do not ask for it.
      get cited() {
        cited ??= text(citedRefs);
        return cited;
      },
    },
    passages: passagesOf(rows),
    numbers: {
      category: categories.indexes,
      similarity: Uint8Array.from(rows, ({ similarity = 0 }) => Math.ceil(similarity * 100)),
      time: Float64Array.from(rows, ({ time = 0 }) => time),
    },
    index() {
      index ??= indexTerms(rows.map(({ title, terms }) => ({ title: title ? searchTerms(title) : "", text: terms })));
      return index;
    },
    vocabulary() {
      vocabulary ??= writtenWords(rows.map(({ text, why = "" }) => `${text} ${why}`).join(" ")).join(" ");
      return vocabulary;
    },
    entryAt: (row) => rows[row] as MemoryEntry,
  };
}

function passagesOf(rows: readonly MemoryEntry[]): Catalog["passages"] {
  const all = rows.flatMap(({ shownPassages = [], otherPassages = [] }, row) => [
    ...shownPassages.map((id) => ({ id, owner: 2 * row + 1 })),
    ...otherPassages.map((id) => ({ id, owner: 2 * row })),
  ]);
  return { ids: TextColumn.of(all.map(({ id }) => id)), owners: Uint32Array.from(all, ({ owner }) => owner) };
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

/** The paths and symbols that an entry rests on, each on a line of its own. */
function citedRefs(entry: MemoryEntry): string {
  const paths = entry.citations.flatMap(({ ref, form }) => (form === "path" || form === "bare" ? ref : []));
  return paths.length === 0 ? "" : `\n${[...paths, ...symbolRefs(entry, entry.citations)].join("\n")}\n`;
}

function categoryOf(entry: MemoryEntry): EntryCategory {
  const { kind, decay = KINDS[kind].decay, done = false, origin, globs = [], loadedBy = [] } = entry;
  return {
    kind,
    decay,
    done,
    unmerged: origin.reach === "unmerged",
    format: origin.format,
    ages: agesInRank(entry),
    isRetired: isRetired(entry),
    hasGlobs: globs.length > 0,
    loadedBy,
  };
}

/** A decision record or a rule holds until someone retires it, unless its file gives it a decay. */
function agesInRank({ decay, status, names = [], globs = [] }: MemoryEntry): boolean {
  return decay !== undefined || (status === undefined && names.length === 0 && globs.length === 0);
}

/** Each different value once, as JSON, and for each of the given values its index among those. */
function distinct(values: readonly object[]): { texts: string[]; indexes: Uint32Array } {
  const known = new Map<string, number>();
  const indexes = Uint32Array.from(values, (value) => {
    const text = JSON.stringify(value);
    if (!known.has(text)) known.set(text, known.size);
    return known.get(text) ?? 0;
  });
  return { texts: [...known.keys()], indexes };
}

/** The entries with this digest, also those that are superseded. */
export function entriesWithDigest(catalogs: readonly Catalog[], digest: string): MemoryEntry[] {
  return catalogs.flatMap(({ texts, entryAt }) => texts.digests.rowsEqualTo(digest).map(entryAt));
}

/** A catalog as a list of byte runs, which `decodeCatalog` takes in the same order. */
export function encodeCatalog({ texts, passages, numbers, index, vocabulary, entryAt, ...facts }: Catalog): Buffer[] {
  const bytesOf = (array: NodeJS.TypedArray) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
  const { terms, rows, places, ends, lengths } = index();
  const entries = Array.from(numbers.category, (_, row) => entryAt(row));
  // The entries of one file share its origin, which is stored once. So is all that another column has.
  const origins = distinct(entries.map(({ origin }) => ({ ...origin, root: "" })));
  const unlessEmpty = (key: string, value: unknown[]) => (key in EMPTY_LISTS && value.length === 0 ? undefined : value);
  const records = entries.map(({ id, digest, terms, origin, shownPassages, otherPassages, ...rest }, row) =>
    JSON.stringify([rest, origins.indexes[row]], unlessEmpty),
  );
  const columns = [TextColumn.of(records), TextColumn.of(origins.texts), ...TEXTS.map((name) => texts[name]), terms];
  return [
    Buffer.from(JSON.stringify(facts)),
    Buffer.from(vocabulary()),
    ...columns.flatMap((column) => [column.bytes, bytesOf(column.ends)]),
    ...[rows, places, ends, lengths, numbers.category, numbers.similarity, numbers.time].map(bytesOf),
    ...[passages.ids.bytes, passages.ids.ends, passages.owners].map(bytesOf),
  ];
}

/** Worktrees share a stored catalog, so `locate` says where an origin is for this reader. */
export function decodeCatalog(parts: readonly Buffer[], locate: (origin: Origin) => Origin): Catalog {
  const queue = [...parts];
  const next = () => queue.shift() ?? Buffer.alloc(0);
  // A copy, since a typed array must begin at a multiple of its element's size.
  const nextAligned = () => new Uint8Array(next()).buffer;
  const nextIntegers = () => new Uint32Array(nextAligned());
  const nextColumn = () => new TextColumn(next(), nextIntegers());
  const facts = JSON.parse(next().toString()) as Omit<
    Catalog,
    "texts" | "passages" | "numbers" | "index" | "vocabulary" | "entryAt"
  >;
  const vocabulary = next();
  const [records, origins] = [nextColumn(), nextColumn()];
  const texts = Object.fromEntries(TEXTS.map((name) => [name, nextColumn()])) as Catalog["texts"];
  const index = {
    terms: nextColumn(),
    rows: nextIntegers(),
    places: next(),
    ends: nextIntegers(),
    lengths: nextIntegers(),
  };
  return {
    ...facts,
    texts,
    numbers: { category: nextIntegers(), similarity: next(), time: new Float64Array(nextAligned()) },
    passages: { ids: nextColumn(), owners: nextIntegers() },
    index: () => index,
    vocabulary: () => vocabulary.toString(),
    entryAt(row) {
      const [entry, originIndex] = JSON.parse(records.at(row)) as [MemoryEntry, number];
      const origin = locate(JSON.parse(origins.at(originIndex)) as Origin);
      return { ...EMPTY_LISTS, ...entry, id: texts.ids.at(row), digest: texts.digests.at(row), terms: "", origin };
    },
  };
}
