import { isShared, type Scope } from "../../project/scope.js";
import { type Catalog, decodeCatalog, encodeCatalog, entriesWithDigest } from "../../search/catalog.js";
import { toCatalog } from "../../search/cataloging.js";
import type { SourceContents } from "../../search/source-contents.js";
import { CacheTable } from "../../store/cache.js";
import { isGivenUp } from "../../store/journal.js";
import { shortHash } from "../../text/hash.js";
import { contentIdOf, FileReader } from "../reading/file-reader.js";
import type { Reading } from "../reading/reading.js";
import { noteLastCatalog } from "./last-catalog.js";
import { journalCopies, unjournaledCopies } from "./other-worktrees.js";
import { type OwnFiles, ownHoldings, removedAfterFold } from "./own-holdings.js";
import { type FileAtPlace, type MemoryFolder, treeCopies } from "./tree.js";

/**
 * Shared memory and sessions: this work tree's, the default branch's, and those of other worktrees and branches.
 * What is settled changes only when something lands, so its catalog is stored. The few sessions that are on their way
 * change with every entry, and are catalogued each time.
 */
export async function ownMemory(reading: Reading, forgotten: ReadonlySet<string>): Promise<Catalog[]> {
  const { files, scope, records } = reading;
  const tree = await treeCopies(reading);
  const inTree = new Set(tree.copies.map(({ path }) => path));
  const journaled = journalCopies(reading, inTree);
  const elsewhere = [...journaled.filter(({ reach }) => reach !== "here"), ...unjournaledCopies(reading, inTree)];
  const copies = [...journaled.filter(({ reach }) => reach === "here"), ...tree.copies, ...elsewhere];

  const moving = new Set<string>();
  for (const { path, format, blob } of copies) if (!blob && format === "session" && isShared(scope)) moving.add(path);
  for (const { id, state } of records) {
    // Shared memory may hold an abandoned session's lines, which must then go too.
    if (state === "abandoned") moving.delete(scope.layout.session(id));
    else moving.add(scope.layout.session(id));
  }
  const settled = { ...tree, copies: copies.filter(({ path }) => !moving.has(path)) };
  const onTheirWay = copies.filter(({ path, format }) => moving.has(path) || (format === "folded" && moving.size > 0));
  const parsed = await files.parse(onTheirWay, scope.repository?.git);
  const removed = new Set([...forgotten, ...removedAfterFold(parsed.map((one) => ({ parsed: one })))]);
  const catalog = await settledCatalog(reading, settled, removed);
  const sharedWith = (digest: string) => entriesWithDigest([catalog], digest);
  return [
    catalog,
    toCatalog(await holdingsOf(reading, files, { copies: onTheirWay, forks: [] }, sharedWith), forgotten),
  ];
}

/** Worktrees that have fetched the same default branch share one. The others are for those that differ. */
const CATALOGS_KEPT = 5;

/** `start` reads memory twice: to find its item, and for the brief. */
const lastRead = new WeakMap<Scope, { key: string; parts: Buffer[] }>();

async function settledCatalog(reading: Reading, tree: MemoryFolder, forgotten: ReadonlySet<string>): Promise<Catalog> {
  const { scope } = reading;
  const versions = [...tree.copies, ...tree.forks.flat()];
  const contents = [versions.map(({ path }) => path).join("\0"), versions.map(contentIdOf), tree.closed?.contentId];
  // Closing a session may give it up, which in a repository no file need show.
  const closed = tree.closed ? [] : scope.journal.closedIds();
  const key = shortHash([...contents, closed, [...forgotten]].join("\n"), 32);

  const last = lastRead.get(scope);
  let parts = last?.key === key ? last.parts : scope.cache.readParts(`catalogs/${key}`);
  if (parts) lastRead.set(scope, { key, parts });
  if (!parts) {
    const files = new FileReader(new CacheTable(scope.cache, "settled-files"), scope.env.progress);
    parts = encodeCatalog(toCatalog(await holdingsOf(reading, files, tree), forgotten));
    files.save();
    reading.files.warnings.push(...files.warnings);
    // A file that could not be read this time must be tried again.
    if (files.warnings.length === 0) scope.cache.writeParts(`catalogs/${key}`, parts);
    scope.cache.keepNewest("catalogs", CATALOGS_KEPT);
  }
  noteLastCatalog(scope, key);
  const ahead = new Set(tree.copies.filter(({ reach }) => reach === "ahead").map(({ path }) => path));
  const { root } = scope.here;
  return decodeCatalog(parts, (origin) => ({ ...origin, root, reach: ahead.has(origin.path) ? "ahead" : "here" }));
}

export async function holdingsOf(
  { scope }: Reading,
  files: FileReader,
  { copies: listed, forks, closed }: MemoryFolder,
  sharedWith?: OwnFiles["sharedWith"],
): Promise<SourceContents> {
  const copies = [...listed, ...(closed?.read() ?? []).map((version): FileAtPlace => ({ ...version, reach: "here" }))];
  const [git, root] = [scope.repository?.git, scope.here.root];
  const parsed = await files.parse(copies, git);
  const deleted = new Set<string>();
  for (const fork of forks) {
    const [base, ...sides] = await files.parse(fork, git);
    const kept = sides.map(({ entries }) => new Set(entries.map(({ id }) => id)));
    for (const { id } of base?.entries ?? []) if (kept.some((ids) => !ids.has(id))) deleted.add(id);
  }
  const toVersion = (copy: FileAtPlace, index: number) => {
    const { path, format, reach, branch, remote } = copy;
    const file = parsed[index] ?? { entries: [] };
    const origin = { path, root, format, reach, branch, remote, content: contentIdOf(copy), session: file.session?.id };
    return { parsed: file, origin };
  };
  return ownHoldings({
    versions: copies.map(toVersion),
    deleted,
    sharedWith,
    isAbandoned: (id) => scope.journal.has(id) && isGivenUp(scope.journal.get(id)),
  });
}
