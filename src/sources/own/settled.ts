import type { Scope } from "../../project/scope.js";
import { shortHash } from "../../text/hash.js";
import { contentIdOf } from "../reading/file-reader.js";
import type { Reading } from "../reading/reading.js";
import { noteLastCatalog } from "./last-catalog.js";
import { decodeSettled, readCatalog, type SettledCatalog, type StoredCatalog } from "./stored-catalog.js";
import type { FileAtPlace, MemoryFolder } from "./tree.js";

/** Worktrees that have fetched the same default branch share one. The others are for those that differ. */
const CATALOGS_KEPT = 5;

/** `start` reads memory twice: to find its item, and for the brief. */
const lastRead = new WeakMap<Scope, { key: string; stored: StoredCatalog }>();

export async function settledCatalog(
  reading: Reading,
  tree: MemoryFolder,
  forgotten: ReadonlySet<string>,
): Promise<SettledCatalog> {
  const { scope } = reading;
  const versions = tree.copies.concat(...(tree.forks as FileAtPlace[][]));
  const contents = [versions.map(({ path }) => path).join("\0"), versions.map(contentIdOf), tree.closed?.contentId];
  // Closing a session may give it up, which in a repository no file need show.
  const closed = tree.closed ? [] : scope.journal.closedIds();
  const key = shortHash([...contents, closed, tree.deleted, [...forgotten]].join("\n"), 32);
  const last = lastRead.get(scope);
  let stored = last?.key === key ? last.stored : readCatalog(scope.cache, key);
  if (stored) lastRead.set(scope, { key, stored });
  if (!stored) {
    const { isComplete, ...built } = await (await import("./settle.js")).settle(reading, tree, forgotten);
    stored = built;
    if (isComplete) scope.cache.writeParts(`catalogs/${key}`, built.parts);
    scope.cache.keepNewest("catalogs", CATALOGS_KEPT);
  }
  noteLastCatalog(scope, key);
  const ahead = new Set(tree.copies.filter(({ reach }) => reach === "ahead").map(({ path }) => path));
  const { root } = scope.here;
  return decodeSettled(stored, (origin) => ({ ...origin, root, reach: ahead.has(origin.path) ? "ahead" : "here" }));
}
