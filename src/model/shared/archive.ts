import { posix } from "node:path";
import { type Document, parseDocument } from "../../markdown/document.js";
import { shielded, withEmptiedLists } from "../../markdown/formatters.js";
import { joinLines, linesIn, withoutLines } from "../../markdown/lines.js";
import { insertBlock } from "../../markdown/section-edits.js";
import { listItems } from "../../markdown/sections.js";
import { groupBy } from "../../text/groups.js";
import { compareTimes, dateOf } from "../../text/time.js";
import { KIND_NAMES, type PlacedEntry } from "../entry/entry.js";
import { isDurable, KINDS } from "../entry/kinds.js";
import { stampedIds, stampsAny } from "../entry/metadata.js";
import { archiveName, archiveNumber, type Layout } from "../layout.js";
import { ARCHIVE_NOTE, archiveNote } from "../session/archive-note.js";
import { durableEntries, removeDurable, sectionFor } from "./durable.js";

/** Past this size, MEMORY.md gives up its oldest entries. */
export const MOST_DURABLE_BYTES = 400_000;

export interface Archiving {
  /** The new text of each file that changes. MEMORY.md comes last, so that a crash between two writes loses nothing. */
  files: Map<string, string>;
  moved: number;
}

/**
 * Moves the oldest entries of MEMORY.md to new archive files, each of about half its limit. Moving so many at once lets
 * most folds leave the archive alone. `durable` has the text of MEMORY.md and of each archive file.
 */
export function planArchiving(layout: Layout, durable: ReadonlyMap<string, string>, most: number): Archiving {
  const [text, files] = [durable.get(layout.durable) ?? "", new Map<string, string>()];
  const excess = Buffer.byteLength(text) - most;
  if (excess <= 0) return { files, moved: 0 };
  const document = parseDocument(text);
  const batches = inBatches(document, movableEntries(document, layout), excess, most / 2);
  const moved = batches.flat();
  if (moved.length === 0) return { files, moved: 0 };

  let [number, name] = [Math.max(...[...durable.keys()].map(archiveNumber)), ""];
  for (const batch of batches) {
    const days = batch.map(({ at = "0000-00-00" }) => dateOf(at)).sort();
    name = archiveName(days.at(-1)?.slice(0, 4) ?? "", ++number);
    files.set(`${layout.archiveFolder}/${name}`, archiveText(document, batch, `${days[0]} to ${days.at(-1)}`));
  }
  // After a merge or a crash, an entry may be in an archive file already. The version in MEMORY.md is the one that counts.
  const ids = new Set(moved.map(({ id }) => id));
  for (const [path, earlier] of durable) {
    if (path === layout.durable || !stampsAny(earlier, ids)) continue;
    files.set(
      path,
      removeDurable(earlier, ({ id }) => ids.has(id)),
    );
  }
  const note = archiveNote(posix.relative(posix.dirname(layout.durable), layout.archiveFolder), name);
  files.set(layout.durable, withNote(withoutLines(document, withEmptiedLists(document, moved)), note));
  return { files, moved: moved.length };
}

/** Fold's own lines, oldest first and permanent ones last. What a person has typed, or put in a section of their own, stays. */
function movableEntries(document: Document, layout: Layout): PlacedEntry[] {
  const sections = KIND_NAMES.filter(isDurable).flatMap(
    (kind) => sectionFor(document, kind, layout.durableForm === "lessons") ?? [],
  );
  const starts = new Set(sections.flatMap(listItems).map(({ start }) => start));
  // A copy of a line would take over its id, and an indented line would become part of the one before it.
  const copies = groupBy(stampedIds(joinLines(document)), (id) => id);
  const isMovable = ({ id, stamped, source, start }: PlacedEntry) =>
    stamped && source && starts.has(start) && copies.get(id)?.length === 1 && /^\S/.test(document.lines[start] ?? "");
  const rank = ({ decay }: PlacedEntry) => Number(decay === "permanent");
  return durableEntries(document)
    .filter(isMovable)
    .sort((a, b) => rank(a) - rank(b) || compareTimes(a.at, b.at));
}

/** Batches of about `size` bytes, until `excess` bytes are gone. */
function inBatches(document: Document, entries: readonly PlacedEntry[], excess: number, size: number): PlacedEntry[][] {
  const batches: PlacedEntry[][] = [];
  let [batch, bytes, left]: [PlacedEntry[], number, number] = [[], 0, excess];
  for (const entry of entries) {
    // A permanent entry goes only where the others do not make enough room.
    if (left <= 0 || (entry.decay === "permanent" && batch.at(-1)?.decay !== "permanent" && bytes >= left)) break;
    batch.push(entry);
    bytes += Buffer.byteLength(document.lines.slice(entry.start, entry.end).join(""));
    if (bytes < size) continue;
    batches.push(batch);
    [batch, bytes, left] = [[], 0, left - bytes];
  }
  // A few entries wait for more, or each fold would write a file of its own.
  return bytes >= size / 2 ? [...batches, batch] : batches;
}

function archiveText(document: Document, entries: readonly PlacedEntry[], span: string): string {
  const sections = KIND_NAMES.flatMap((kind) => {
    const lines = entries.flatMap((entry) => (entry.kind === kind ? linesIn(document, entry) : []));
    return lines.length > 0 ? `## ${KINDS[kind].durableHeading ?? KINDS[kind].heading}\n\n${lines.join("\n")}` : [];
  });
  const preface = "These entries were moved here to keep the main file short. memnyx still searches them.";
  return shielded(undefined, `${[`# Durable Memory, ${span}`, preface, ...sections].join("\n\n")}\n`);
}

/** A first note goes above the first section. */
function withNote(text: string, note: string): string {
  if (ARCHIVE_NOTE.test(text)) return text.replace(ARCHIVE_NOTE, () => note);
  const document = parseDocument(text);
  const first = document.blocks.find(({ level }) => level > 1);
  // A formatter that wrapped the note would hide it from the next fold.
  return insertBlock(document, ["<!-- prettier-ignore -->", note], first?.start);
}
