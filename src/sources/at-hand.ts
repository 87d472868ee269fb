import { join } from "node:path";
import { stampFor } from "../model/naming.js";
import { placeOf } from "../project/places.js";
import type { Scope } from "../project/scope.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { rowsNear } from "../search/near.js";
import { listFolder, readUnlessLarge, statIfPresent, unlessMissing } from "../store/files.js";
import { isAt } from "../store/journal.js";
import { pathWithin } from "../store/paths.js";
import { privateMemoryOf } from "../store/state.js";
import { onceEach } from "../text/once.js";
import { lastCatalog } from "./own/last-catalog.js";

/** What a writer can know of memory without waiting for it. */
export interface MemoryAtHand {
  memory: Pick<Memory, "near" | "successors">;
  /** Whether an entry is still there. `memory` may be older than the files. */
  isPresent(entry: MemoryEntry): boolean;
}

const SMALL_BYTES = 100_000;
const SMALL_FILES = 100;

/**
 * A small memory is read as it is. Of a large one there is only the catalog that the last reader stored, if any, and
 * this worktree's other sessions that have not landed: git is not asked, and no large catalog is built. `session` is
 * the one that the writer has parsed already.
 */
export async function memoryAtHand(scope: Scope, session: string): Promise<MemoryAtHand> {
  if (isSmall(scope)) return { memory: await (await import("./all.js")).readOwnMemory(scope), isPresent: () => true };
  const { journal, layout, store, here, stateDir } = scope;
  const { catalog, isDurableUnchanged = false } = lastCatalog(scope) ?? {};
  const forgotten = journal.forgotten();
  const bytesOf = onceEach((path) => unlessMissing(() => readUnlessLarge(pathWithin(store.rootOf(here), path))));
  function isPresent({ id, text, typed, origin: { path, reach } }: MemoryEntry): boolean {
    if (forgotten.has(id)) return false;
    if (reach === "private" || (isDurableUnchanged && path === layout.durable)) return true;
    return bytesOf(path)?.includes(typed ? text : stampFor(id)) === true;
  }

  const others = journal
    .live()
    .filter((one) => one.id !== session && one.state !== "abandoned" && isAt(one, placeOf(scope)));
  if (others.length > 0 || listFolder(privateMemoryOf(stateDir)).length > 0) {
    return { memory: await (await import("./not-landed.js")).withNotLanded(scope, catalog, others), isPresent };
  }
  // One catalog needs none of the code that joins several.
  const near: Memory["near"] = (stems, files) => (catalog ? rowsNear(catalog, stems, files).map(catalog.entryAt) : []);
  return { memory: { near, successors: new Map() }, isPresent };
}

/** Whether memory can be read whole in a moment, with no cache. */
export function isSmall({ layout, store, here }: Scope): boolean {
  const root = store.rootOf(here);
  const sizeOf = (path: string) => statIfPresent(join(root, path))?.size ?? 0;
  const durable = sizeOf(layout.durable);
  if (durable > SMALL_BYTES) return false;
  const sessions = layout.sessionPaths((folder) => listFolder(join(root, folder)));
  return sessions.length <= SMALL_FILES && sessions.reduce((sum, path) => sum + sizeOf(path), durable) <= SMALL_BYTES;
}
