import { afterFold, type Workstream } from "../model/shared/workstream.js";
import type { Catalog } from "./catalog.js";
import { type MemoryEntry, newest, type SessionSummary } from "./source-contents.js";

/** A catalog, less the rows that the others make redundant. */
export interface Shelf {
  catalog: Catalog;
  hidden: Set<number>;
}

/** Up to here, searching the earlier shelves for each row is quicker than decoding every row. */
const FEW_SHELVES = 8;

/** The catalogs of all sources as one. Of two entries with one id or the same words, the earlier catalog's is shown. */
export class Memory {
  readonly shelves: Shelf[];
  /** For each superseded id: its successor's id and time. */
  readonly successors = new Map<string, { id: string; time: number }>();
  readonly sessions: SessionSummary[];
  /** As fold will leave them. */
  readonly workstreams: Workstream[];
  readonly warnings: string[];
  readonly notices: string[];

  constructor(catalogs: readonly Catalog[]) {
    this.shelves = catalogs.map((catalog) => ({ catalog, hidden: new Set() }));
    this.sessions = catalogs.flatMap(({ sessions }) => sessions);
    this.workstreams = workstreamsIn(catalogs);
    this.warnings = [...new Set(catalogs.flatMap(({ warnings }) => warnings))];
    this.notices = catalogs.flatMap(({ notices }) => notices);
    for (const shelf of this.shelves) this.#applySuccessors(shelf);
    const stocked = this.shelves.filter(({ catalog }) => catalog.shown > 0);
    if (stocked.length > FEW_SHELVES) hideAllRepeats(stocked);
    else for (const [index, shelf] of stocked.entries()) hideRepeats(shelf, stocked.slice(0, index));
  }

  /** How many entries may be shown. */
  get size(): number {
    return this.shelves.reduce((sum, { catalog, hidden }) => sum + catalog.shown - hidden.size, 0);
  }

  /** Every entry that may be shown. It decodes them all, which a ranked read need not. */
  get entries(): MemoryEntry[] {
    return this.shelves.flatMap((shelf) => {
      const rows = Array.from({ length: shelf.catalog.shown }, (_, row) => row);
      return rows.filter((row) => isShown(shelf, row)).map(shelf.catalog.known);
    });
  }

  /** That of the latest session that had one. */
  get lastWorkstream(): string | undefined {
    return newest(this.sessions.filter(({ workstream }) => workstream))?.workstream;
  }

  /** The latest that is finalized. */
  lastSessionOn(slug: string): SessionSummary | undefined {
    return newest(this.sessions.filter(({ state, workstream }) => state === "finalized" && workstream === slug));
  }

  /** Also finds an entry that is superseded, or is another's duplicate. */
  find(id: string): MemoryEntry | undefined {
    for (const { catalog } of this.shelves) {
      const [row] = catalog.texts.ids.rowsEqualTo(id);
      if (row !== undefined) return catalog.known(row);
    }
    return undefined;
  }

  /** The entries of one session or file that may be shown. */
  from(source: string): MemoryEntry[] {
    return this.shelves.flatMap((shelf) =>
      shelf.catalog.texts.sources
        .rowsEqualTo(source)
        .filter((row) => isShown(shelf, row))
        .map(shelf.catalog.known),
    );
  }

  #applySuccessors(own: Shelf): void {
    const others = this.shelves.filter((shelf) => shelf !== own && shelf.catalog.shown > 0);
    for (const [old, id, time] of own.catalog.successors) {
      this.successors.set(old, { id, time });
      for (const shelf of others) {
        for (const row of shelf.catalog.texts.ids.rowsEqualTo(old)) if (isShown(shelf, row)) shelf.hidden.add(row);
      }
    }
  }
}

export function workstreamsIn(catalogs: readonly Catalog[]): Workstream[] {
  return afterFold(
    catalogs.flatMap(({ workstreams }) => workstreams),
    catalogs.flatMap(({ contributions }) => contributions),
  );
}

export function isShown({ catalog, hidden }: Shelf, row: number): boolean {
  return row < catalog.shown && !hidden.has(row);
}

function hideRepeats({ catalog, hidden }: Shelf, earlier: readonly Shelf[]): void {
  const { ids, digests } = catalog.texts;
  for (const shelf of earlier) {
    const { texts } = shelf.catalog;
    for (let row = 0; row < catalog.shown; row++) {
      const hasTwin = texts.digests.rowsEqualTo(digests.at(row)).some((twin) => isShown(shelf, twin));
      if (hasTwin || texts.ids.rowsEqualTo(ids.at(row)).length > 0) hidden.add(row);
    }
  }
}

/** The same in one pass, for the many large shelves of a workspace. */
function hideAllRepeats(shelves: readonly Shelf[]): void {
  const [seenIds, shownDigests] = [new Set<string>(), new Set<string>()];
  for (const shelf of shelves) {
    const { ids, digests } = shelf.catalog.texts;
    for (let row = 0; row < shelf.catalog.numbers.kinds.length; row++) {
      const isRepeat = seenIds.has(ids.at(row)) || shownDigests.has(digests.at(row));
      if (isShown(shelf, row) && isRepeat) shelf.hidden.add(row);
      seenIds.add(ids.at(row));
      if (isShown(shelf, row)) shownDigests.add(digests.at(row));
    }
  }
}
