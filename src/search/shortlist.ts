import type { Catalog } from "./catalog.js";
import type { MemoryEntry } from "./source-contents.js";

interface Candidate {
  catalog: Catalog;
  row: number;
  value: number;
  time: number;
}

/** Keeps the best few of many rows, without sorting them all. Offer later rows first: they are mostly newer. */
export class Shortlist {
  /** A row that is worth less would not be kept. */
  floor = Number.NEGATIVE_INFINITY;
  readonly #limit: number;
  #kept: Candidate[] = [];
  #floorTime = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get isFull(): boolean {
    return this.#kept.length >= this.#limit;
  }

  offer(catalog: Catalog, row: number, value: number): void {
    const time = catalog.numbers.times[row] ?? 0;
    if (value < this.floor || (value === this.floor && time < this.#floorTime)) return;
    if (this.#kept.push({ catalog, row, value, time }) < this.#limit * 2) return;
    this.#kept = this.#kept.sort(bestFirst).slice(0, this.#limit);
    const last = this.#kept.at(-1);
    if (last) [this.floor, this.#floorTime] = [last.value, last.time];
  }

  /** Best first. Each is decoded only when it is reached. */
  *entries(): Generator<MemoryEntry> {
    for (const { catalog, row } of this.#kept.sort(bestFirst).slice(0, this.#limit)) yield catalog.known(row);
  }
}

/** Of two that are as good, the newer. Of two from one moment, the one further down its file, unless it is undated. */
function bestFirst(a: Candidate, b: Candidate): number {
  if (a.value !== b.value) return a.value > b.value ? -1 : 1;
  if (a.time !== b.time) return a.time > b.time ? -1 : 1;
  return a.time === 0 ? a.row - b.row : b.row - a.row;
}
