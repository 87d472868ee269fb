import { type Citation, symbolRefs } from "../../model/entry/citations.js";
import { ages } from "../../model/entry/decay.js";
import { KINDS } from "../../model/entry/kinds.js";
import { onceOnly } from "../../text/once.js";
import { searchTerms, writtenWords } from "../../text/words.js";
import { type EntryCategory, type EntryColumns, TEXTS } from "./catalog.js";
import { namesOf } from "./mentions.js";
import { isRetired, type MemoryEntry, type Origin, sourceOf } from "./source-contents.js";
import { indexTerms, type TermIndex, termsIn } from "./term-index.js";
import { TextColumn } from "./text-column.js";

/** Most of these lists are empty, and are then not stored. */
const EMPTY_LISTS = { evidence: [], supersedes: [], buildsOn: [], citations: [] };

/** Columns that are each one run of bytes, and so can be stored. */
export interface EntryTable extends EntryColumns {
  texts: Record<(typeof TEXTS)[number], TextColumn>;
  index(): TermIndex;
}

export function tableOf(rows: readonly MemoryEntry[]): EntryTable {
  const text = (value: (entry: MemoryEntry) => string) => TextColumn.of(rows.map(value));
  const categories = distinct(rows.map(categoryOf), (category) => Object.values(category).join());
  const index = onceOnly(() =>
    indexTerms(rows.map(({ title, terms }) => ({ title: title ? searchTerms(title) : "", text: terms }))),
  );
  const cited = onceOnly(() => text(citedRefs));
  return {
    categories: categories.values,
    names: namesOf(rows),
    globs: rows.flatMap(({ globs = [] }, row) => globs.map((glob): [string, number] => [glob, row])),
    texts: {
      ids: text(({ id }) => id),
      digests: text(({ digest }) => digest),
      sources: text(sourceOf),
      paths: text(({ citations }) => ` ${citations.map(({ ref }) => ref).join(" ")} `.replaceAll("/ ", " ")),
      // Most reads do not ask for it.
      get cited() {
        return cited();
      },
    },
    passages: passagesOf(rows),
    numbers: {
      category: categories.indexes,
      similarity: Uint8Array.from(rows, ({ similarity = 0 }) => Math.ceil(similarity * 100)),
      time: Float64Array.from(rows, ({ time = 0 }) => time),
    },
    index,
    terms: () => termsIn(index()),
    vocabulary: onceOnly(() => writtenWords(rows.map(({ text, why = "" }) => `${text} ${why}`).join(" ")).join(" ")),
    entryAt: (row) => rows[row] as MemoryEntry,
  };
}

function passagesOf(rows: readonly MemoryEntry[]): EntryColumns["passages"] {
  const all = rows.flatMap(({ shownPassages = [], otherPassages = [] }, row) => [
    ...shownPassages.map((id) => ({ id, owner: 2 * row + 1 })),
    ...otherPassages.map((id) => ({ id, owner: 2 * row })),
  ]);
  return { ids: TextColumn.of(all.map(({ id }) => id)), owners: Uint32Array.from(all, ({ owner }) => owner) };
}

/** The paths and symbols that an entry rests on, each on a line of its own. A line with a tab follows a bare path. */
function citedRefs(entry: MemoryEntry): string {
  const paths = entry.citations.flatMap(({ ref, form }) =>
    form === "path" ? ref : form === "bare" ? `${ref}\n\t` : [],
  );
  return paths.length === 0 ? "" : `\n${[...paths, ...symbolRefs(entry, entry.citations)].join("\n")}\n`;
}

/** Reads such lines back. A symbol counts as a path. */
export function citedIn({ texts }: Pick<EntryColumns, "texts">): Citation[] {
  const lines = new Set(texts.cited.joined().match(/[^\n\0\t]+(?:\n\t)?/g));
  return Array.from(lines, (line) =>
    line.endsWith("\t") ? { ref: line.slice(0, -2), form: "bare" } : { ref: line, form: "path" },
  );
}

export function categoryOf(entry: MemoryEntry): EntryCategory {
  const { kind, decay = KINDS[kind].decay, done = false, origin, globs = [], loadedBy = [] } = entry;
  return {
    kind,
    decay,
    done,
    unmerged: origin.reach === "unmerged",
    format: origin.format,
    ages: ages(entry),
    isRetired: isRetired(entry),
    hasGlobs: globs.length > 0,
    hasErrorText: Boolean(entry.when?.length),
    loadedBy,
  };
}

/** Each different value once, and for each of the given values its index among those. */
export function distinct<T>(all: readonly T[], keyOf: (value: T) => unknown): { values: T[]; indexes: Uint32Array } {
  const known = new Map<unknown, number>();
  const values: T[] = [];
  const indexes = Uint32Array.from(all, (value) => {
    const key = keyOf(value);
    if (!known.has(key)) known.set(key, values.push(value) - 1);
    return known.get(key) ?? 0;
  });
  return { values, indexes };
}

export function bytesOf(array: NodeJS.TypedArray): Buffer {
  return Buffer.from(array.buffer, array.byteOffset, array.byteLength);
}

/** The bytes as numbers. They are copied unless they begin at a multiple of eight, as those of a cache file do. */
export function numbersIn<T>(
  Numbers: { new (buffer: ArrayBufferLike, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
  bytes: Buffer,
): T {
  const { buffer, byteOffset } = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  return new Numbers(buffer, byteOffset, bytes.length / Numbers.BYTES_PER_ELEMENT);
}

/** A table as a list of byte runs, which `decodeTable` takes in the same order. */
export function encodeTable({ categories, names, globs, texts, passages, numbers, ...table }: EntryTable): Buffer[] {
  const { terms, rows, places, ends, lengths } = table.index();
  const entries = Array.from(numbers.category, (_, row) => table.entryAt(row));
  // The entries of one file share its origin, which is stored once.
  const origins = distinct(
    entries.map(({ origin }) => origin),
    (origin) => origin,
  );
  const columns = [
    TextColumn.of(entries.map((entry, row) => JSON.stringify([recordOf(entry), origins.indexes[row]]))),
    TextColumn.of(origins.values.map((origin) => JSON.stringify({ ...origin, root: "" }))),
    ...TEXTS.map((name) => texts[name]),
    terms,
    passages.ids,
  ];
  return [
    Buffer.from(JSON.stringify({ categories, names, globs })),
    Buffer.from(table.vocabulary()),
    ...columns.flatMap((column) => [column.bytes, bytesOf(column.ends)]),
    ...[rows, places, ends, lengths, numbers.category, numbers.similarity, numbers.time, passages.owners].map(bytesOf),
  ];
}

const IN_OTHER_COLUMNS = new Set(["id", "digest", "terms", "time", "origin", "shownPassages", "otherPassages"]);

function recordOf(entry: MemoryEntry): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const key in entry) {
    const value = entry[key as keyof MemoryEntry];
    const isEmpty = value === undefined || (key in EMPTY_LISTS && (value as unknown[]).length === 0);
    if (!isEmpty && !IN_OTHER_COLUMNS.has(key)) record[key] = value;
  }
  return record;
}

/** Worktrees share a stored table, so `locate` says where an origin is for this reader. */
export function decodeTable(parts: readonly Buffer[], locate: (origin: Origin) => Origin): EntryTable {
  const queue = [...parts];
  const next = () => queue.shift() ?? Buffer.alloc(0);
  const nextIntegers = () => numbersIn(Uint32Array, next());
  const nextColumn = () => new TextColumn(next(), nextIntegers());
  const lists = JSON.parse(next().toString()) as Pick<EntryTable, "categories" | "names" | "globs">;
  const vocabulary = next();
  const [records, origins] = [nextColumn(), nextColumn()];
  const texts = Object.fromEntries(TEXTS.map((name) => [name, nextColumn()])) as EntryTable["texts"];
  const [terms, passageIds] = [nextColumn(), nextColumn()];
  const index = { terms, rows: nextIntegers(), places: next(), ends: nextIntegers(), lengths: nextIntegers() };
  const numbers = { category: nextIntegers(), similarity: next(), time: numbersIn(Float64Array, next()) };
  return {
    ...lists,
    texts,
    numbers,
    passages: { ids: passageIds, owners: nextIntegers() },
    index: () => index,
    terms: () => termsIn(index),
    vocabulary: () => vocabulary.toString(),
    entryAt(row) {
      const [entry, originIndex] = JSON.parse(records.at(row)) as [MemoryEntry, number];
      const origin = locate(JSON.parse(origins.at(originIndex)) as Origin);
      return Object.assign({}, EMPTY_LISTS, entry, {
        id: texts.ids.at(row),
        digest: texts.digests.at(row),
        time: numbers.time[row] || undefined,
        terms: "",
        origin,
      });
    },
  };
}
