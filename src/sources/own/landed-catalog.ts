import type { Scope } from "../../project/scope.js";
import { shortHash } from "../../text/hash.js";
import { contentIdOf } from "../reading/file-reader.js";
import type { Indexing } from "../reading/reading.js";
import { noteLastCatalog } from "./last-catalog.js";
import { decodeLanded, headOf, type LandedCatalog, readCatalog, type StoredCatalog } from "./stored-catalog.js";
import type { FileAtPlace, MemoryFolder } from "./tree.js";

/** Worktrees that have fetched the same default branch share one. The others are for those that differ. */
const CATALOGS_KEPT = 5;

/** `start` reads memory twice: to find its item, and for the brief. */
const lastRead = new WeakMap<Scope, { key: string; stored: StoredCatalog; isPartial: boolean }>();

export async function landedCatalog(
  reading: Indexing,
  tree: MemoryFolder,
  forgotten: ReadonlySet<string>,
): Promise<LandedCatalog> {
  const { scope } = reading;
  const versions = tree.copies.concat(...(tree.forks as FileAtPlace[][]));
  const contents = [versions.map(({ path }) => path).join("\0"), versions.map(contentIdOf), tree.closed?.contentId];
  // Closing a session may give it up, which in a repository no file need show.
  const closed = tree.closed ? [] : scope.journal.closedIds();
  const key = shortHash([...contents, closed, tree.deleted, [...forgotten]].join("\n"), 32);
  const last = lastRead.get(scope);
  const { stored, isPartial } = last?.key === key ? last : await storedOrIndexed(reading, tree, forgotten, key);
  reading.files.isPartial ||= isPartial;
  noteLastCatalog(scope, key, headOf(stored.parts).segments);
  const ahead = new Set(tree.copies.filter(({ reach }) => reach === "ahead").map(({ path }) => path));
  const { root } = scope.here;
  return decodeLanded(stored, (origin) => ({ ...origin, root, reach: ahead.has(origin.path) ? "ahead" : "here" }));
}

async function storedOrIndexed(reading: Indexing, tree: MemoryFolder, forgotten: ReadonlySet<string>, key: string) {
  const { scope, files } = reading;
  const known = readCatalog(scope.cache, key);
  const { isComplete, ...stored } = known
    ? { ...known, isComplete: true }
    : await (await import("./index-landed.js")).indexLanded(reading, tree, forgotten);
  if (!known && isComplete) {
    scope.cache.writeParts(`catalogs/${key}`, stored.parts);
    scope.cache.keepNewest("catalogs", CATALOGS_KEPT);
  }
  const read = { key, stored, isPartial: !isComplete && files.isPartial };
  // A file that could not be read is tried, and reported, again.
  if (isComplete || read.isPartial) lastRead.set(scope, read);
  return read;
}
