import type { Scope } from "../project/scope.js";
import type { Catalog } from "../search/catalog/catalog.js";
import { toCatalog } from "../search/catalog/cataloging.js";
import { Memory } from "../search/memory.js";
import { autoMemory } from "./auto-memory.js";
import { withoutCopies } from "./curated-copies.js";
import { existingMemory } from "./existing.js";
import type { FoundPlace } from "./found/places.js";
import type { FoundContents } from "./found/stored.js";
import { ownMemory } from "./own/own.js";
import type { LandedCatalog } from "./own/stored-catalog.js";
import { privateMemory } from "./private.js";
import { beginReading, type Reading } from "./reading/reading.js";
import { trailerMemory } from "./trailers.js";
import { workspaceMemory } from "./workspace.js";

/** Somewhere that entries are read from, in place. */
export type Source = (reading: Reading) => Promise<FoundContents>;

/** The sources on this machine, beside our own files. Where two hold the same entry, the earlier one's is shown. */
const LOCAL_SOURCES: readonly Source[] = [privateMemory, existingMemory, trailerMemory, autoMemory];
/** Nobody but this machine's user has seen what these hold. */
const PERSONAL_SOURCES: readonly Source[] = [privateMemory, autoMemory];

const STILL_INDEXING =
  "This brief has only the newest part of memory, since the rest is not indexed yet. `git memnyx brief` gives it whole.";

/** All that a project's local sources hold, and then those in `more`. */
export async function readMemory(reading: Reading, more: readonly Source[] = []): Promise<Memory> {
  return new Memory(await readCatalogs(reading, more));
}

/** Shared memory, sessions and private entries, without the search for other tools' files. */
export async function readOwnMemory(scope: Scope): Promise<Memory> {
  const [reading, forgotten] = [beginReading(scope), scope.journal.forgotten()];
  const catalogs = [...(await ownMemory(reading, forgotten)), toCatalog(await privateMemory(reading), forgotten)];
  reading.files.save();
  return new Memory(catalogs);
}

/**
 * The catalogs of several projects make one `Memory` just as those of one do. `alone` leaves out the workspace's, and
 * `shareable` the personal ones.
 */
export async function readCatalogs(
  reading: Reading,
  more: readonly Source[] = [],
  { alone = false, shareable = false } = {},
): Promise<[LandedCatalog, ...Catalog[]]> {
  const forgotten = reading.scope.journal.forgotten();

  const around: Source[] = reading.scope.placement && !alone ? [workspaceMemory] : [];
  const local = LOCAL_SOURCES.filter((source) => !(shareable && PERSONAL_SOURCES.includes(source)));
  // One source is read while git, or a server, works on the answer for another.
  const [own, ...others] = await Promise.all([
    ownMemory(reading, forgotten),
    ...[...local, ...around, ...more].map((source) => source(reading)),
  ]);
  const catalogs: [LandedCatalog, ...Catalog[]] = own;
  for (const { stored, ...contents } of others) {
    catalogs.push(toCatalog({ ...contents, entries: withoutCopies(contents.entries, catalogs) }, forgotten));
    if (stored) catalogs.push(stored);
  }
  reading.files.save();
  const notices = reading.files.isPartial ? [STILL_INDEXING] : [];
  return [...catalogs, toCatalog({ entries: [], warnings: [...reading.files.warnings], notices })];
}

/** Where the repository has memory that is not memnyx's own, and how much. */
export async function foundPlaces(reading: Reading): Promise<FoundPlace[]> {
  const places: FoundPlace[] = [];
  for (const source of LOCAL_SOURCES) places.push(...((await source(reading)).places ?? []));
  return places.sort((a, b) => b.entries - a.entries);
}
