import type { Catalog } from "../search/catalog.js";
import { toCatalog } from "../search/cataloging.js";
import { Memory } from "../search/memory.js";
import type { SourceContents } from "../search/source-contents.js";
import { autoMemory } from "./auto-memory.js";
import { withoutCopies } from "./curated-copies.js";
import { existingMemory } from "./existing.js";
import { ownMemory } from "./own/own.js";
import { privateMemory } from "./private.js";
import type { Reading } from "./reading/reading.js";
import { workspaceMemory } from "./workspace.js";

/** Somewhere that entries are read from, in place. */
export type Source = (reading: Reading) => Promise<SourceContents>;

/** The sources on this machine, beside our own files. Where two hold the same entry, the earlier one's is shown. */
const LOCAL_SOURCES: readonly Source[] = [privateMemory, existingMemory, autoMemory];

/** All that a project's local sources hold, and then those in `more`. */
export async function readMemory(reading: Reading, more: readonly Source[] = []): Promise<Memory> {
  return new Memory(await readCatalogs(reading, more));
}

/** The catalogs of several projects make one `Memory` just as those of one do. `alone` leaves out the workspace's. */
export async function readCatalogs(
  reading: Reading,
  more: readonly Source[] = [],
  { alone = false } = {},
): Promise<Catalog[]> {
  const forgotten = reading.scope.journal.forgotten();
  const catalogs = await ownMemory(reading, forgotten);
  const around = reading.scope.placement && !alone ? [workspaceMemory] : [];
  for (const source of [...LOCAL_SOURCES, ...around, ...more]) {
    const holdings = await source(reading);
    catalogs.push(toCatalog({ ...holdings, entries: withoutCopies(holdings.entries, catalogs) }, forgotten));
  }
  reading.files.save();
  return [...catalogs, toCatalog({ entries: [], warnings: [...reading.files.warnings] })];
}
