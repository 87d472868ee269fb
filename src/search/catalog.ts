import { DECAYS, KIND_NAMES, type Kind } from "../model/entry/entry.js";
import { KINDS } from "../model/entry/kinds.js";
import type { Contribution, Workstream } from "../model/shared/workstream.js";
import { writtenWords } from "../text/words.js";
import { type MemoryEntry, type Origin, type SessionSummary, sourceOf } from "./source-contents.js";
import { indexTerms, type TermIndex } from "./term-index.js";
import { TextColumn } from "./text-column.js";

const TEXTS = ["ids", "digests", "sources", "paths"] as const;
const NUMBERS = ["kinds", "decays", "flags", "similarities"] as const;
export const FLAGS = { done: 1, unmerged: 2 } as const;

/** What a catalog says besides its entries. */
export interface CatalogFacts {
  /** The rows from here on can be referred to, and are not shown: predecessors and duplicates. */
  shown: number;
  /** Each superseded id, with its successor's id and time. */
  successors: [old: string, successor: string, time: number][];
  sessions: SessionSummary[];
  workstreams: Workstream[];
  contributions: Contribution[];
  warnings: string[];
  notices: string[];
}

/**
 * Entries by column, so that ten thousand can be read from a file and ranked without making an object of each.
 * `kinds` and `decays` are indexes into KIND_NAMES and DECAYS, `similarities` are percentages, and a time of 0 is unknown.
 */
export interface Catalog extends CatalogFacts {
  texts: Record<(typeof TEXTS)[number], TextColumn>;
  numbers: Record<(typeof NUMBERS)[number], Uint8Array> & { times: Float64Array };
  index(): TermIndex;
  /** Every word as it was written, for correcting a misspelt one. */
  vocabulary(): string;
  known(row: number): MemoryEntry;
}

export function kindAt({ numbers }: Catalog, row: number): Kind {
  return KIND_NAMES[numbers.kinds[row] ?? 0] ?? "note";
}

export function catalogOf(rows: readonly MemoryEntry[], facts: CatalogFacts): Catalog {
  const text = (value: (known: MemoryEntry) => string) => TextColumn.of(rows.map(value));
  const number = (value: (known: MemoryEntry) => number) => Uint8Array.from(rows, value);
  let index: TermIndex | undefined;
  let vocabulary: string | undefined;
  return {
    ...facts,
    texts: {
      ids: text(({ entry }) => entry.id),
      digests: text(({ entry }) => entry.digest),
      sources: text(sourceOf),
      paths: text(({ entry }) =>
        ` ${[...(entry.paths ?? []), ...(entry.mentions ?? [])].join(" ")} `.replaceAll("/ ", " "),
      ),
    },
    numbers: {
      kinds: number(({ entry }) => KIND_NAMES.indexOf(entry.kind)),
      decays: number(({ entry }) => DECAYS.indexOf(entry.decay ?? KINDS[entry.kind].decay)),
      times: Float64Array.from(rows, ({ entry }) => entry.time ?? 0),
      flags: number(
        ({ entry, origin }) => (entry.done ? FLAGS.done : 0) | (origin.reach === "unmerged" ? FLAGS.unmerged : 0),
      ),
      similarities: number(({ similarity }) => Math.ceil((similarity ?? 0) * 100)),
    },
    index() {
      index ??= indexTerms(rows.map(({ entry }) => entry.terms));
      return index;
    },
    vocabulary() {
      vocabulary ??= writtenWords(rows.map(({ entry }) => `${entry.text} ${entry.why ?? ""}`).join(" ")).join(" ");
      return vocabulary;
    },
    known: (row) => rows[row] as MemoryEntry,
  };
}

/** A catalog as a list of byte runs, which `decodeCatalog` takes in the same order. */
export function encodeCatalog({ texts, numbers, index, vocabulary, known, ...facts }: Catalog): Buffer[] {
  const bytesOf = (array: NodeJS.TypedArray) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
  const { terms, rows, ends, lengths } = index();
  // The entries of one file share its origin, which is stored once.
  const origins = new Map<string, number>();
  const records = Array.from(numbers.kinds, (_, row) => {
    const { entry, origin } = known(row);
    const text = JSON.stringify({ ...origin, root: "" });
    if (!origins.has(text)) origins.set(text, origins.size);
    return JSON.stringify([{ ...entry, terms: "" }, origins.get(text)]);
  });
  const columns = [
    TextColumn.of(records),
    TextColumn.of([...origins.keys()]),
    ...TEXTS.map((name) => texts[name]),
    terms,
  ];
  return [
    Buffer.from(JSON.stringify(facts)),
    Buffer.from(vocabulary()),
    ...columns.flatMap((column) => [column.bytes, bytesOf(column.ends)]),
    ...[rows, ends, lengths, ...NUMBERS.map((name) => numbers[name]), numbers.times].map(bytesOf),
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
  const facts = JSON.parse(next().toString()) as CatalogFacts;
  const vocabulary = next();
  const [records, origins] = [nextColumn(), nextColumn()];
  const texts = Object.fromEntries(TEXTS.map((name) => [name, nextColumn()]));
  const index = { terms: nextColumn(), rows: nextIntegers(), ends: nextIntegers(), lengths: nextIntegers() };
  const numbers = {
    ...Object.fromEntries(NUMBERS.map((name) => [name, next()])),
    times: new Float64Array(nextAligned()),
  };
  const columns = { texts, numbers } as Pick<Catalog, "texts" | "numbers">;
  return {
    ...facts,
    ...columns,
    index: () => index,
    vocabulary: () => vocabulary.toString(),
    known(row) {
      const [entry, origin] = JSON.parse(records.at(row)) as [MemoryEntry["entry"], number];
      return { entry, origin: locate(JSON.parse(origins.at(origin)) as Origin) };
    },
  };
}
