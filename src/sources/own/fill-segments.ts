import { withProgress } from "../../env.js";
import { archiveNumber } from "../../model/layout.js";
import { isIndexed } from "../../search/catalog/indexing.js";
import type { MemoryEntry, Origin, ParsedFile } from "../../search/catalog/source-contents.js";
import { compareText } from "../../text/compare.js";
import { groupBy } from "../../text/groups.js";
import { shortHash } from "../../text/hash.js";
import { parseFile, parseSessionFile } from "../formats/parse-file.js";
import { contentIdOf, type FileReader, type FileVersion, keyOf } from "../reading/file-reader.js";
import type { Indexing } from "../reading/reading.js";
import { piecesOf } from "./pieces.js";
import { FULL_SEGMENT, type SegmentStore, type StoredEntry, type StoredFile } from "./segments.js";

/** The blobs of so many files are read with one call to git. A shared file may be as large as hundreds of sessions. */
const BATCH_WEIGHT = 4000;
const SHARED_FILE_WEIGHT = 200;
/** So many are read however late it is, so that every reader gets something and leaves less to do. */
const LEAST_FILES = 50;

/**
 * Parses files into new segments, the newest first, until all are stored or the reader's time is up. A session's entry
 * is not indexed if `hasLine` has its id. The ids that shared files turn out to have are added to that set.
 */
export async function fillSegments(
  { scope, files }: Indexing,
  store: SegmentStore,
  missing: readonly FileVersion[],
  hasLine: Set<string>,
): Promise<void> {
  let [stored, rows]: [[string, StoredFile][], MemoryEntry[]] = [[], []];
  const pending = new Set<string>();

  function add(key: string, { path, format }: FileVersion, parsed: ParsedFile, content: string | undefined): void {
    const origin: Origin = { path, root: "", format, reach: "here", content, session: parsed.session?.id };
    const entries = parsed.entries.map((entry) => {
      if (format !== "session") hasLine.add(entry.id);
      const row = isIndexed(entry) ? rows.push(Object.assign(entry, { origin })) - 1 : undefined;
      return outlineOf(entry, row, content === undefined ? entry.line : undefined);
    });
    stored.push([key, { ...parsed, entries }]);
    pending.add(key);
  }

  function read(file: FileVersion, text: string): void {
    const { path, format } = file;
    const pieces = format === "durable" ? piecesOf(text) : undefined;
    if (!pieces) {
      const parsed = format === "session" ? parseSessionFile(text, path, hasLine) : parseFile(format, path, text);
      add(keyOf(file), file, parsed, contentIdOf(file));
      return;
    }
    const keys = pieces.map(({ text, shift }): [string, number] => {
      const key = shortHash(`${path}\n${text}`, 20);
      if (!store.has(key) && !pending.has(key)) add(key, file, parseFile(format, path, text), undefined);
      return [key, shift];
    });
    stored.push([keyOf(file), { entries: [], pieces: keys }]);
  }

  function flush(): void {
    if (stored.length > 0) store.add(stored, rows);
    [stored, rows] = [[], []];
  }

  const waiting = newestFirst(missing);
  const texts = textsOf(files, waiting);
  for (const [done, file] of withProgress([...waiting.entries()], "indexing memory", scope.env.progress)) {
    if (done >= LEAST_FILES && files.mustStop()) break;
    const text = texts.next().value;
    if (text !== undefined) read(file, text);
    if (rows.length >= FULL_SEGMENT) flush();
  }
  flush();
}

function* textsOf(files: FileReader, versions: readonly FileVersion[]): Generator<string | undefined, undefined> {
  for (let start = 0, end = 0; start < versions.length; start = end) {
    for (let weight = 0; weight < BATCH_WEIGHT && end < versions.length; end++)
      weight += versions[end]?.format === "durable" ? SHARED_FILE_WEIGHT : 1;
    yield* files.texts(versions.slice(start, end));
  }
}

/**
 * Sessions, logs and archive files each have names that sort by age, so they are taken in step. MEMORY.md leads, and an
 * archive file comes a little before the sessions whose entries it has.
 */
function newestFirst(versions: readonly FileVersion[]): FileVersion[] {
  const nameOf = ({ path, format }: FileVersion) => (format === "durable" && archiveNumber(path) === 0 ? "~" : path);
  const placed = [...groupBy(versions, ({ format }) => format)].flatMap(([format, group]) =>
    group
      .sort((a, b) => compareText(nameOf(b), nameOf(a)))
      .map((file, index) => ({ file, place: (index - Number(format === "durable")) / group.length })),
  );
  return placed.sort((a, b) => a.place - b.place).map(({ file }) => file);
}

/** `origin` is set by whoever reads it. What is undefined takes no room in the file. */
function outlineOf(entry: Omit<MemoryEntry, "origin">, row: number | undefined, line: number | undefined): StoredEntry {
  const { id, digest, kind, foldedFrom, typed, baseline, confirms, when } = entry;
  const supersedes = entry.supersedes.length > 0 ? entry.supersedes : undefined;
  const { time, date } = supersedes || confirms || kind === "breadcrumb" ? entry : ({} as Partial<MemoryEntry>);
  return {
    id,
    digest,
    kind,
    row,
    line,
    foldedFrom,
    typed,
    baseline,
    confirms,
    when,
    supersedes,
    time,
    date,
  } as StoredEntry;
}
