import { type Catalog, entriesWithDigest } from "../../search/catalog/catalog.js";
import { supplementFor, toCatalog } from "../../search/catalog/cataloging.js";
import type { SourceContents } from "../../search/catalog/source-contents.js";
import { contentIdOf } from "../reading/file-reader.js";
import type { Indexing, Reading } from "../reading/reading.js";
import { landedCatalog } from "./landed-catalog.js";
import { journalCopies, unjournaledCopies } from "./other-worktrees.js";
import { givenUpIn, type OwnFiles, ownContents, placed, removedAfterFold } from "./own-contents.js";
import type { LandedCatalog } from "./stored-catalog.js";
import { type FileAtPlace, type MemoryFolder, treeCopies } from "./tree.js";

/**
 * Shared memory and sessions: this work tree's, the default branch's, and those of other worktrees and branches.
 * The catalog of what has landed seldom changes, so it is stored. The few sessions that are on their way
 * change with every entry, and are catalogued each time.
 */
export async function ownMemory(reading: Reading, forgotten: ReadonlySet<string>): Promise<[LandedCatalog, Catalog]> {
  const { scope, records } = reading;
  const tree = await treeCopies(reading);
  const inTree = new Set(tree.copies.map(({ path }) => path));
  const journaled = journalCopies(reading, inTree);
  const elsewhere = [...journaled.filter(({ reach }) => reach !== "here"), ...unjournaledCopies(reading, inTree)];
  const copies = [...journaled.filter(({ reach }) => reach === "here"), ...tree.copies, ...elsewhere];

  const moving = new Set<string>();
  for (const { path, format, blob } of copies)
    if (format === "session" && scope.store.committed.awaitsCommit(blob)) moving.add(path);
  for (const { id, state } of records) {
    // Shared memory may hold an abandoned session's lines, which must then go too.
    if (state === "abandoned") moving.delete(scope.layout.session(id));
    else moving.add(scope.layout.session(id));
  }
  const onTheirWay = copies.filter(({ path }) => moving.has(path));
  const deleted = [...moving].filter((path) => !onTheirWay.some((copy) => copy.path === path));
  const landed = { ...tree, copies: copies.filter(({ path }) => !moving.has(path)), deleted };
  return catalogsOf(reading, landed, onTheirWay, forgotten);
}

/** The catalog of what has landed, and that of these sessions, which are on their way. */
export async function catalogsOf(
  reading: Indexing,
  tree: MemoryFolder,
  sessions: readonly FileAtPlace[],
  forgotten: ReadonlySet<string>,
): Promise<[LandedCatalog, Catalog]> {
  const { files } = reading;
  const onTheirWay = [...sessions];
  const parsed = await files.parse(onTheirWay);
  // The fold record is large, and seldom says anything of a session that is on its way.
  const foldRecords = tree.copies.filter(({ format }) => format === "folded");
  if (parsed.some(({ session }) => session?.removed)) parsed.push(...(await files.parse(foldRecords)));
  const removed = new Set([...forgotten, ...removedAfterFold(parsed.map((one) => ({ parsed: one })))]);

  const landed = await landedCatalog(reading, tree, removed);
  if (parsed.some(({ session }) => session && landed.isFolded(session.id))) onTheirWay.push(...foldRecords);
  const sharedWith = (digest: string) => entriesWithDigest([landed], digest);
  const held = await contentsOfCopies(reading, onTheirWay, sharedWith);
  return [withSupplements(landed, held), toCatalog({ ...held, released: landed.released }, forgotten)];
}

/** An earlier version may have folded a session that the journal still has, and left these out of its lines. */
function withSupplements(landed: LandedCatalog, { retired = [] }: SourceContents): LandedCatalog {
  const folded = new Map(retired.filter(({ baseline, when }) => baseline || when).map((entry) => [entry.id, entry]));
  if (folded.size === 0) return landed;
  return {
    ...landed,
    entryAt(row) {
      const line = landed.entryAt(row);
      const entry = folded.get(line.id);
      return entry ? { ...line, ...supplementFor(line, entry) } : line;
    },
  };
}

/** What a few of our files hold. */
export async function contentsOfCopies(
  { scope, files }: Indexing,
  copies: readonly FileAtPlace[],
  sharedWith?: OwnFiles["sharedWith"],
): Promise<SourceContents> {
  const parsed = await files.parse(copies);
  const versions = copies.map((copy, index) => {
    const { path, format, reach, branch, remote } = copy;
    const file = parsed[index] ?? { entries: [] };
    const content = contentIdOf(copy);
    return placed(file, {
      path,
      root: scope.here.root,
      format,
      reach,
      branch,
      remote,
      content,
      session: file.session?.id,
    });
  });
  return ownContents({ versions, sharedWith, statementOf: (entry) => entry, isAbandoned: givenUpIn(scope) });
}
