import type { EntryOutline, MemoryEntry, ParsedFile } from "../../search/catalog/source-contents.js";
import { decodeTable, type EntryTable, encodeTable, tableOf } from "../../search/catalog/table.js";
import type { Cache } from "../../store/cache.js";
import { groupBy } from "../../text/groups.js";
import { shortHash } from "../../text/hash.js";
import { segmentFile } from "./stored-catalog.js";

// A segment has the entries of some versions of our files, in a table that is never changed once it is written. Its
// outline, a file of its own, has what decides which of those count. Only a change to memory makes a reader load that.

/** An entry of a stored file. */
export interface StoredEntry extends EntryOutline {
  /** Its row in the segment's table. A session's entry that has a line in shared memory needs none. */
  row?: number;
  /** In a piece: its line there. */
  line?: number;
}

export interface StoredFile extends ParsedFile<StoredEntry> {
  /** Set for a file that was cut: the key of each piece, and how many lines stand before it. */
  pieces?: [key: string, shift: number][];
}

export interface Segment {
  name: string;
  parts: Buffer[];
  table: EntryTable;
  files: Map<string, StoredFile>;
}

const OUTLINE = ".outline";
/** A segment of about this many rows is written at once, so that neither memory nor lost work grows with the whole. */
export const FULL_SEGMENT = 4096;
/** So many segments of like size are read anew, as one. */
const MOST_OF_A_SIZE = 8;
/** Other branches may need those that this one does not. */
const UNUSED_KEPT = 8;

export class SegmentStore {
  readonly #cache: Cache;
  #segments: Segment[] = [];
  readonly #byKey = new Map<string, { file: StoredFile; segment: Segment }>();

  constructor(cache: Cache) {
    this.#cache = cache;
    const names = cache.list("segments").filter((name) => name.endsWith(OUTLINE));
    for (const name of names.map((file) => file.slice(0, -OUTLINE.length))) {
      const outline = cache.readParts(segmentFile(name) + OUTLINE);
      const parts = outline && cache.readParts(segmentFile(name));
      if (parts) this.#take(name, parts, JSON.parse(String(outline[0])));
      else this.#remove(name);
    }
  }

  /** Of several that have the key, the newest of those that have indexed most of the file. */
  find(key: string): { file: StoredFile; segment: Segment } | undefined {
    return this.#byKey.get(key);
  }

  /** Whether a file is stored, with all its pieces. */
  has(key: string): boolean {
    const file = this.find(key)?.file;
    return file !== undefined && (file.pieces?.every(([piece]) => this.#byKey.has(piece)) ?? true);
  }

  add(files: [key: string, StoredFile][], rows: readonly MemoryEntry[]): void {
    const outline = Buffer.from(JSON.stringify(files));
    const name = shortHash(outline, 20);
    const parts = encodeTable(tableOf(rows));
    this.#cache.writeParts(segmentFile(name), parts);
    this.#cache.writeParts(segmentFile(name) + OUTLINE, [outline]);
    this.#take(name, parts, files);
  }

  /** Removes the segments that would slow every reader, given the files that count now. Theirs are then read again. */
  tidy(keys: readonly string[]): void {
    const used = new Map<Segment, number>();
    const count = (key: string) => {
      const { file, segment } = this.find(key) ?? {};
      if (!file || !segment) return;
      used.set(segment, (used.get(segment) ?? 0) + rowsOf(file));
      for (const [piece] of file.pieces ?? []) count(piece);
    };
    keys.forEach(count);
    const sizeOf = ({ table }: Segment) => table.texts.ids.size;
    const small = [...used.keys()].filter((one) => sizeOf(one) < FULL_SEGMENT / 2);
    const bySize = groupBy(small, (one) => Math.floor(Math.log(sizeOf(one) / 32 + 1) / Math.log(MOST_OF_A_SIZE)));
    const doomed = new Set([
      ...[...bySize.values()].filter(({ length }) => length >= MOST_OF_A_SIZE).flat(),
      ...[...used].flatMap(([one, rows]) => (sizeOf(one) >= FULL_SEGMENT / 2 && rows < sizeOf(one) / 2 ? one : [])),
      ...this.#segments.filter((one) => !used.has(one)).slice(0, -UNUSED_KEPT),
    ]);
    if (doomed.size === 0) return;
    for (const { name } of doomed) this.#remove(name);
    const kept = this.#segments.filter((one) => !doomed.has(one));
    this.#segments = [];
    this.#byKey.clear();
    for (const segment of kept) this.#index(segment);
  }

  #take(name: string, parts: Buffer[], files: [string, StoredFile][]): void {
    this.#index({ name, parts, table: decodeTable(parts, (origin) => origin), files: new Map(files) });
  }

  #index(segment: Segment): void {
    this.#segments.push(segment);
    segment.files.forEach((file, key) => {
      const other = this.#byKey.get(key);
      if (!other || rowsOf(other.file) <= rowsOf(file)) this.#byKey.set(key, { file, segment });
    });
  }

  #remove(name: string): void {
    for (const ending of [OUTLINE, ""]) this.#cache.remove(segmentFile(name) + ending);
  }
}

function rowsOf({ entries }: StoredFile): number {
  return entries.reduce((rows, { row }) => rows + Number(row !== undefined), 0);
}
