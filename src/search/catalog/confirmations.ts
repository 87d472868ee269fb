import { groupBy } from "../../text/groups.js";
import type { Catalog } from "./catalog.js";
import type { Confirmation, EntryOutline, MemoryEntry } from "./source-contents.js";

/** Ten branches may confirm one entry side by side, each for its own code. */
const MOST_CONFIRMATIONS = 12;

/** A confirmation on another branch is about that branch's code, and counts here once it has landed. */
export function confirmationsAmong(entries: readonly EntryOutline[]): Confirmation[] {
  const once = new Map(entries.flatMap((entry) => (entry.confirms ? [[entry.id, entry] as const] : [])));
  return [...once.values()]
    .filter(({ origin }) => origin.reach !== "unmerged")
    .flatMap(({ confirms = [], time = 0, date, baseline = [] }) =>
      confirms.map((id) => ({ id, time, date, baseline })),
    );
}

/** The same catalogs, in which each confirmed entry has its confirmations, and the date of the latest. */
export function withConfirmations(catalogs: readonly Catalog[]): readonly Catalog[] {
  const all = catalogs.flatMap(({ confirmations }) => confirmations.toReversed()).sort((a, b) => b.time - a.time);
  if (all.length === 0) return catalogs;
  const byId = groupBy(all, ({ id }) => id);
  return catalogs.map((catalog) => {
    const times = catalog.numbers.time.slice();
    for (const [id, [latest]] of catalog.shown > 0 ? byId : []) {
      for (const row of catalog.texts.ids.rowsEqualTo(id)) times[row] = Math.max(times[row] ?? 0, latest?.time ?? 0);
    }
    function entryAt(row: number): MemoryEntry {
      const entry = catalog.entryAt(row);
      const confirmations = byId.get(entry.id)?.slice(0, MOST_CONFIRMATIONS);
      const [latest] = confirmations ?? [];
      if (!latest) return entry;
      return {
        ...entry,
        confirmations,
        ...(latest.time > (entry.time ?? 0) && { time: latest.time, date: latest.date }),
      };
    }
    return { ...catalog, numbers: { ...catalog.numbers, time: times }, entryAt };
  });
}
