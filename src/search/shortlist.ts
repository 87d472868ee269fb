import type { Catalog, EntryCategory } from "./catalog/catalog.js";
import type { MemoryEntry } from "./catalog/source-contents.js";

/** Which of a search's entries are wanted, and in what order. */
export interface HitFilter {
  limit: number;
  accepts?(category: EntryCategory): boolean;
  /** From 0 to 1: how well an entry must match the words, or else the files. The best match for the words has 1. */
  minMatch?: number;
  /** Default: `score`, which also weighs age and kind. `time` leaves out undated entries. */
  order?: "score" | "relevance" | "time";
  /** From 0 to 1: how closely an entry must concern the files, whatever its words. */
  minFileMatch?: number;
}

/** The best entries, best first. Each is decoded only when it is reached. */
export interface Hits extends Iterable<MemoryEntry> {
  /** How many match, before the limit. */
  total: number;
}

interface Candidate {
  catalog: Catalog;
  row: number;
  value: number;
  time: number;
}

/** Keeps the best few of many rows, without sorting them all. */
export class Shortlist implements Hits {
  readonly filter: HitFilter;
  readonly order: HitFilter["order"];
  readonly minMatch: number;
  readonly minFileMatch: number;
  total = 0;
  /** A row that is worth less would not be kept. */
  floor = Number.NEGATIVE_INFINITY;
  #floorTime = 0;
  #kept: Candidate[] = [];

  constructor(filter: HitFilter) {
    this.filter = filter;
    this.order = filter.order ?? "score";
    this.minMatch = filter.minMatch ?? 0;
    this.minFileMatch = filter.minFileMatch ?? 0;
  }

  offer(catalog: Catalog, row: number, value: number): void {
    const time = catalog.numbers.time[row] ?? 0;
    if (value === this.floor && time < this.#floorTime) return;
    if (this.#kept.push({ catalog, row, value, time }) < this.filter.limit * 2) return;
    this.#kept = this.#best();
    const last = this.#kept.at(-1);
    if (last) [this.floor, this.#floorTime] = [last.value, last.time];
  }

  *[Symbol.iterator](): Generator<MemoryEntry> {
    for (const { catalog, row } of this.#best()) yield catalog.entryAt(row);
  }

  #best(): Candidate[] {
    return this.#kept.sort(bestFirst).slice(0, this.filter.limit);
  }
}

/** Ties go to the newer entry, then to the one further down its file. Undated entries keep their file's order. */
function bestFirst(a: Candidate, b: Candidate): number {
  if (a.value !== b.value) return a.value > b.value ? -1 : 1;
  if (a.time !== b.time) return a.time > b.time ? -1 : 1;
  return a.time === 0 ? a.row - b.row : b.row - a.row;
}
