import { join } from "node:path";
import { placeOf } from "../project/places.js";
import type { Scope } from "../project/scope.js";
import type { Catalog } from "../search/catalog.js";
import { toCatalog } from "../search/cataloging.js";
import { Memory } from "../search/memory.js";
import type { MemoryEntry } from "../search/source-contents.js";
import { CacheTable } from "../store/cache.js";
import { listFolder, readUnlessLarge, statIfPresent, unlessMissing } from "../store/files.js";
import { isAt } from "../store/journal.js";
import { pathWithin } from "../store/paths.js";
import { lastCatalog } from "./own/last-catalog.js";
import { privateMemory } from "./private.js";
import { FileReader } from "./reading/file-reader.js";
import { holdingsOf } from "./reading/folders.js";

/** What a writer can know of memory without waiting for it. */
export interface MemoryAtHand {
  memory: Memory;
  /** Whether an entry is still there. `memory` may be older than the files. */
  isPresent(entry: MemoryEntry): boolean;
}

const SMALL_BYTES = 100_000;
const SMALL_FILES = 100;

/**
 * A small memory is read as it is. Of a large one there is only the catalog that the last reader stored, if any, and
 * this worktree's other sessions that have not landed: git is not asked, and no catalog is built. `session` is the one
 * that the writer has parsed already.
 */
export async function memoryAtHand(scope: Scope, session: string): Promise<MemoryAtHand> {
  const forgotten = scope.journal.forgotten();
  if (isSmall(scope)) {
    const { readOwnMemory } = await import("./all.js");
    return { memory: await readOwnMemory(scope), isPresent: () => true };
  }
  const stored = lastCatalog(scope);
  const root = scope.store.rootOf(scope.here);
  const contents = new Map<string, Buffer | undefined>();
  const bytesOf = (path: string) => {
    if (!contents.has(path))
      contents.set(
        path,
        unlessMissing(() => readUnlessLarge(pathWithin(root, path))),
      );
    return contents.get(path);
  };
  return {
    memory: new Memory([...(stored ? [stored] : []), ...(await unsettled(scope, session))]),
    isPresent: ({ id, text, typed, origin }) =>
      !forgotten.has(id) &&
      (origin.reach === "private" || bytesOf(origin.path)?.includes(typed ? text : `id=${id} `) === true),
  };
}

/** This worktree's other sessions that the stored catalog leaves out, and the private entries. */
async function unsettled(scope: Scope, session: string): Promise<Catalog[]> {
  const { journal, layout, here, cache, stateDir } = scope;
  const records = journal
    .live()
    .filter((one) => one.id !== session && one.state !== "abandoned" && isAt(one, placeOf(scope)));
  if (records.length === 0 && listFolder(join(stateDir, "private")).length === 0) return [];
  const files = new FileReader(new CacheTable(cache, "files"));
  const texts = records.map(({ id, text }) => ({ path: layout.session(id), text }));
  const sessions = await holdingsOf(files, texts, { root: here.root, format: "session", reach: "here" });
  const catalogs = [toCatalog(sessions), toCatalog(await privateMemory({ scope, files }))];
  files.save();
  return catalogs;
}

function isSmall({ layout, store, here }: Scope): boolean {
  const root = store.rootOf(here);
  const sizeOf = (path: string) => statIfPresent(join(root, path))?.size ?? 0;
  const durable = sizeOf(layout.durable);
  if (durable > SMALL_BYTES) return false;
  const sessions = layout.sessionPaths((folder) => listFolder(join(root, folder)));
  return sessions.length <= SMALL_FILES && sessions.reduce((sum, path) => sum + sizeOf(path), durable) <= SMALL_BYTES;
}
