import type { Statement } from "../../model/entry/entry-digest.js";
import { isArchive, type Layout } from "../../model/layout.js";
import { foldRecordLines } from "../../model/shared/fold-record.js";
import { codeHistoryOf } from "../../project/history/code-history.js";
import { revertOf } from "../../project/history/reverts.js";
import { countShown } from "../../search/catalog/catalog.js";
import { chooseRows, type RowChoice } from "../../search/catalog/cataloging.js";
import { encodeJoin, joinTables } from "../../search/catalog/joined-tables.js";
import type { Origin, SourceContents } from "../../search/catalog/source-contents.js";
import { bytesOf, distinct } from "../../search/catalog/table.js";
import { contentIdOf, type FileVersion, keyOf } from "../reading/file-reader.js";
import type { Indexing } from "../reading/reading.js";
import { givenUpIn, ownContents, type ParsedVersion } from "./own-contents.js";
import { type Segment, SegmentStore, type StoredEntry, type StoredFile } from "./segments.js";
import type { CatalogHead, StoredCatalog } from "./stored-catalog.js";
import type { MemoryFolder } from "./tree.js";

/** An entry, with where this version of memory has it. */
interface LandedEntry extends StoredEntry {
  home: EntryHome;
}

interface EntryHome {
  file: FileVersion;
  segment: Segment;
  /** Set in a piece: how many lines stand before that. */
  shift: number | undefined;
}

/** With fewer files to read, it is not worth finding out which of their entries need no indexing. */
const MANY_FILES = 50;

/**
 * Catalogues what has landed. Only the files, and the pieces of shared files, that no segment has are parsed. It is not
 * complete if a file could not be read, or if the reader's time ran out.
 */
export async function indexLanded(
  reading: Indexing,
  tree: MemoryFolder,
  forgotten: ReadonlySet<string>,
): Promise<StoredCatalog & { isComplete: boolean }> {
  const { scope, files } = reading;
  const copies: FileVersion[] = [...tree.copies, ...(tree.closed?.read() ?? [])];
  const keys = new Map(
    [...copies, ...tree.forks.flat()].flatMap((file) =>
      file.format === "folded" ? [] : [[file, keyOf(file)] as const],
    ),
  );
  const store = new SegmentStore(scope.cache);
  if (files.timeLeft === undefined) store.tidy([...keys.values()]);
  const missing = () => [...keys.keys()].filter((file) => !store.has(keys.get(file) ?? ""));
  const read = (file: FileVersion) => storedVersion(store, file, keys.get(file) ?? "");
  const fill = async (versions: FileVersion[], hasLine: Set<string>) => {
    if (versions.length > 0) await (await import("./fill-segments.js")).fillSegments(reading, store, versions, hasLine);
  };

  const warnings = files.warnings.length;
  const records = readFoldRecords(reading, copies);
  const unread = missing();
  const shared = unread.length > MANY_FILES ? copies.filter(({ format }) => format === "durable") : [];
  await fill(unread, new Set(shared.flatMap((file) => read(file)?.parsed.entries.map(({ id }) => id) ?? [])));

  function choose() {
    const unindexed = new Set<FileVersion>();
    const versions = [...records, ...copies.flatMap((file) => read(file) ?? [])];
    function statementOf({ row, home, kind }: LandedEntry): Statement {
      if (row !== undefined) return home.segment.table.entryAt(row);
      unindexed.add(home.file);
      return { kind, text: "", evidence: [] };
    }
    const deleted = deletedInForks(
      withArchives(scope.layout, tree).map((fork) =>
        fork.map((side) => side.flatMap((file) => read(file)?.parsed.entries ?? [])),
      ),
    );
    const contents = ownContents({ versions, deleted, statementOf, isAbandoned: givenUpIn(scope) });
    const choice = chooseRows({ ...contents, reverted: revertedAmong(reading, contents) }, forgotten, statementOf);
    for (const { row, home } of choice.rows) if (row === undefined) unindexed.add(home.file);
    return { ...choice, versions, unindexed };
  }

  let choice = choose();
  // An entry that was passed over for its line has lost that line since.
  if (choice.unindexed.size > 0) {
    await fill([...choice.unindexed], new Set());
    choice = choose();
  }
  const isComplete = missing().length === 0 && choice.unindexed.size === 0 && files.warnings.length === warnings;
  return { ...encode(choice, choice.versions), isComplete };
}

/** They have no entries, and change with every fold. */
function readFoldRecords({ files }: Indexing, copies: readonly FileVersion[]): ParsedVersion<LandedEntry>[] {
  const records = copies.filter(({ format }) => format === "folded");
  return [...files.texts(records)].map((text, index) => ({
    parsed: { entries: [], folded: foldRecordLines(text) },
    origin: { path: records[index]?.path ?? "", root: "", format: "folded", reach: "here" },
  }));
}

function storedVersion(store: SegmentStore, file: FileVersion, key: string): ParsedVersion<LandedEntry> | undefined {
  const stored = store.has(key) ? store.find(key) : undefined;
  if (!stored) return undefined;
  const origin: Origin = {
    path: file.path,
    root: "",
    format: file.format,
    reach: "here",
    session: stored.file.session?.id,
  };
  function entriesOf({ file: { entries }, segment }: { file: StoredFile; segment: Segment }, shift?: number) {
    const home = { file, segment, shift };
    // Two versions of a file share most of their pieces, and the first version to have an entry is the one that counts.
    return entries.map((entry) =>
      "home" in entry ? { ...entry, origin, home } : Object.assign(entry, { origin, home }),
    );
  }
  const { pieces } = stored.file;
  if (!pieces) return { parsed: { ...stored.file, entries: entriesOf(stored) }, origin };
  const lineOf = ({ line = 0, home }: LandedEntry) => line + (home.shift ?? 0);
  const entries = pieces.flatMap(([piece, shift]) => entriesOf(store.find(piece) ?? stored, shift));
  return { parsed: { entries: entries.sort((a, b) => lineOf(a) - lineOf(b)) }, origin };
}

/** The files of each side of each fork. What a side has moved from MEMORY.md to its archive was not deleted there. */
function withArchives(layout: Layout, { forks, copies }: MemoryFolder): FileVersion[][][] {
  const archives = forks.length > 0 ? copies.filter(({ path }) => isArchive(layout, path)) : [];
  const ofSide = [[], archives.filter(({ reach }) => reach === "here"), archives];
  return forks.map((fork) =>
    fork.map((file, side) => [file, ...((file.path === layout.durable && ofSide[side]) || [])]),
  );
}

/** Each fork is a file's entries where two branches parted, and then on each of the two. */
function deletedInForks(forks: readonly (readonly LandedEntry[])[][]): Set<string> {
  const deleted = new Set<string>();
  for (const [base = [], ...sides] of forks) {
    const kept = sides.map((entries) => new Set(entries.map(({ id }) => id)));
    for (const { id } of base) if (kept.some((ids) => !ids.has(id))) deleted.add(id);
  }
  return deleted;
}

/** The folded entries that supersede something, and whose pull request was reverted. A later confirmation undoes that once it has landed. */
function revertedAmong(
  { scope, refs }: Indexing,
  { entries, retired = [], sessions = [] }: SourceContents<LandedEntry>,
): Set<string> {
  const successors = entries.filter(({ supersedes, foldedFrom }) => supersedes && foldedFrom);
  const history = codeHistoryOf(scope).paths();
  if (!history || successors.length === 0) return new Set();
  const present = new Set(sessions.map(({ id }) => id));

  const reverted = successors.filter(({ id, foldedFrom: session = "" }) => {
    const confirmedAt = () =>
      [...entries, ...retired].flatMap(({ confirms, time = 0 }) => (confirms?.includes(id) ? time : []));
    return !present.has(session) && revertOf(history, scope.layout, { session, confirmedAt }, refs);
  });
  history.save();
  return new Set(reverted.map(({ id }) => id));
}

/** In the order that `decodeLanded` reads. */
function encode(choice: RowChoice<LandedEntry>, versions: readonly ParsedVersion<LandedEntry>[]): StoredCatalog {
  const hasRow = ({ row }: LandedEntry) => row !== undefined;
  const countOf = (rows: number) => choice.rows.slice(0, rows).filter(hasRow).length;
  const rows = choice.rows.filter(hasRow);
  const facts = { ...choice.facts, shown: countOf(choice.facts.shown), searched: countOf(choice.facts.searched) };
  const segments = distinct(
    rows.map(({ home }) => home.segment),
    (segment) => segment,
  );
  const tables = segments.values.map(({ table }) => table);
  const join = encodeJoin(
    tables,
    rows.map(({ row = 0 }, at) => ({ table: segments.indexes[at] ?? 0, row })),
  );
  const cutFiles = distinct(
    [undefined, ...rows.map(({ home }) => (home.shift === undefined ? undefined : home.file))],
    (file) => file,
  );
  const head: CatalogHead = {
    segments: segments.values.map(({ name }) => name),
    facts,
    shownByCategory: countShown(joinTables(tables, join), facts.shown),
    released: choice.released,
    supplements: [...choice.supplements],
    contents: cutFiles.values.flatMap((file) => (file ? contentIdOf(file) : [])),
  };
  const folded = versions.flatMap(({ parsed }) => parsed.folded ?? []).map(([session]) => session);
  const links = versions.flatMap(({ parsed: { session, entries } }) => {
    const ids = session
      ? entries.filter(({ kind }) => kind === "breadcrumb" || kind === "followup").map(({ id }) => id)
      : [];
    return session && (session.work || ids.length > 0)
      ? `${session.id}\t ${ids.concat(session.work ?? []).join(" ")} `
      : [];
  });
  return {
    parts: [
      ...[JSON.stringify(head), `\n${folded.join("\n")}\n`, links.join("\n")].map((text) => Buffer.from(text)),
      bytesOf(Uint32Array.from(rows, ({ home }) => home.shift ?? 0)),
      bytesOf(cutFiles.indexes.subarray(1)),
      ...join,
    ],
    segments: segments.values.map(({ parts }) => parts),
  };
}
