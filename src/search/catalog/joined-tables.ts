import { onceOnly } from "../../text/once.js";
import { type EntryCategory, type EntryColumns, TEXTS } from "./catalog.js";
import { bytesOf, distinct, type EntryTable, numbersIn } from "./table.js";
import { type Column, TextColumn } from "./text-column.js";

// A large memory is stored in several tables, so that a change to it adds a small one and rewrites none. The rows that
// count, and their order, are chosen anew whenever a file changes.

/** Where a chosen row is stored. */
export interface RowPlace {
  /** An index into the list of tables. */
  table: number;
  row: number;
}

/** The numbers that make several tables one, as byte runs for `joinTables`. */
export function encodeJoin(tables: readonly EntryTable[], chosen: readonly RowPlace[]): Buffer[] {
  const starts = startsOf(tables);
  const categories = distinct(
    tables.flatMap((table) => table.categories),
    (one) => JSON.stringify(one),
  );
  const firstCategory = startsOf(tables, ({ categories }) => categories.length);
  const size = chosen.length;
  const rowOf = new Int32Array(starts.at(-1) ?? 0).fill(-1);
  const [stored, category, lengths] = [new Uint32Array(size), new Uint32Array(size), new Uint32Array(size)];
  const time = new Float64Array(size);
  let total = 0;
  for (let at = 0; at < size; at++) {
    const { table, row } = chosen[at] as RowPlace;
    const { numbers, index } = tables[table] as EntryTable;
    stored[at] = (starts[table] ?? 0) + row;
    rowOf[stored[at] ?? 0] = at;
    category[at] = categories.indexes[(firstCategory[table] ?? 0) + (numbers.category[row] ?? 0)] ?? 0;
    time[at] = numbers.time[row] ?? 0;
    lengths[at] = index().lengths[row] ?? 0;
    total += lengths[at] ?? 0;
  }
  const lists = Buffer.from(JSON.stringify({ categories: categories.values, total }));
  return [lists, ...[rowOf, stored, category, lengths, time].map(bytesOf)];
}

/** The chosen rows of several tables as one. None of them has globs or passages. */
export function joinTables(tables: readonly EntryTable[], join: readonly Buffer[]): EntryColumns {
  const [lists, rowOf, stored, category, lengths, time] = join as [Buffer, Buffer, Buffer, Buffer, Buffer, Buffer];
  const { categories, total } = JSON.parse(lists.toString()) as { categories: EntryCategory[]; total: number };

  const [starts, storedAt] = [startsOf(tables), numbersIn(Uint32Array, stored)];
  const parts = tables.map((table, at) => ({
    table,
    rowOf: numbersIn(Int32Array, rowOf).subarray(starts[at], starts[at + 1]),
  }));

  function placeOf(row: number): { table: EntryTable; row: number } {
    const position = storedAt[row] ?? 0;
    const at = starts.findLastIndex((start) => start <= position);
    return { table: tables[at] as EntryTable, row: position - (starts[at] ?? 0) };
  }

  function column(name: (typeof TEXTS)[number]): Column {
    function searchEach<T>(
      search: (own: Column, found: (row: number, detail: T) => void) => void,
      found: (row: number, detail: T) => void,
    ) {
      for (const { table, rowOf } of parts) {
        search(table.texts[name], (own, detail) => {
          const row = rowOf[own] ?? -1;
          if (row >= 0) found(row, detail);
        });
      }
    }
    return {
      size: storedAt.length,
      at(chosen) {
        const { table, row } = placeOf(chosen);
        return table.texts[name].at(row);
      },
      all() {
        const texts = tables.flatMap((table) => table.texts[name].all());
        return Array.from(storedAt, (position) => texts[position] ?? "");
      },
      search: (text, found) => searchEach((own, each) => own.search(text, each), found),
      searchAny: (texts, found) => searchEach((own, each) => own.searchAny(texts, each), found),
      rowsEqualTo: (text) =>
        parts
          .flatMap(({ table, rowOf }) => table.texts[name].rowsEqualTo(text).map((row) => rowOf[row] ?? -1))
          .filter((row) => row >= 0)
          .sort((a, b) => a - b),
      joined: () => tables.map(({ texts }) => texts[name].joined()).join(""),
    };
  }

  const indexes = parts.map(({ table, rowOf }) => ({ ...table.index(), rowOf }));
  return {
    categories,
    names: parts.flatMap(({ table, rowOf }) =>
      table.names.map(([name, row]): [string, number] => [name, rowOf[row] ?? -1]).filter(([, row]) => row >= 0),
    ),
    globs: [],
    texts: Object.fromEntries(TEXTS.map((name) => [name, column(name)])) as EntryColumns["texts"],
    passages: { ids: TextColumn.of([]), owners: new Uint32Array() },
    numbers: {
      category: numbersIn(Uint32Array, category),
      similarity: new Uint8Array(storedAt.length),
      time: numbersIn(Float64Array, time),
    },
    terms: () => ({ indexes, lengths: numbersIn(Uint32Array, lengths), total }),
    vocabulary: onceOnly(() => tables.map((table) => table.vocabulary()).join(" ")),
    entryAt(chosen) {
      const { table, row } = placeOf(chosen);
      return table.entryAt(row);
    },
  };
}

/** Where each table begins if they are laid end to end, and last where they end. */
function startsOf(tables: readonly EntryTable[], sizeOf = ({ texts }: EntryTable) => texts.ids.size): number[] {
  const starts = [0];
  for (const table of tables) starts.push((starts.at(-1) ?? 0) + sizeOf(table));
  return starts;
}
