import type { CommitCode } from "../../freshness/code/at-commit.js";
import { regularFilesAfter } from "../../git/trees.js";
import { cutAtItems } from "../../markdown/cutting.js";
import { stampedIds } from "../../model/entry/metadata.js";
import { readFoldRecord } from "../../model/shared/fold-record.js";
import type { Catalog } from "../../search/catalog/catalog.js";
import { toCatalog } from "../../search/catalog/cataloging.js";
import type { FileFormat, MemoryEntry, ParsedFile } from "../../search/catalog/source-contents.js";
import { Memory } from "../../search/memory.js";
import { parseFile } from "../../sources/formats/parse-file.js";
import { chooseMemory } from "../../sources/found/choose.js";
import { listedAmong, withoutExcluded } from "../../sources/found/listed.js";
import { type Shape, shapeOf } from "../../sources/found/shapes.js";
import { ownContents, type ParsedVersion, placed } from "../../sources/own/own-contents.js";
import { formatOf } from "../../sources/own/tree.js";
import { percentDecoded } from "../../text/percent-encoding.js";
import { indexedCatalogs } from "./indexed-memory.js";
import type { PullRequestChanges } from "./pull-request.js";

// CI has no cache, and parsing ten thousand entries takes seconds. So the few that matter are cut out first.

interface TextFile {
  path: string;
  format: FileFormat;
  text: string;
}

/** The memory that a pull request concerns, as text. */
export interface MemoryTexts {
  /** Our own files as they will be after the merge, unless they are indexed, and then other tools' files at the head. */
  files: TextFile[];
  isIndexed: boolean;
  /** The paths and symbols that entries may rest on. */
  citedRefs(): string[];
  /** The entries whose text passes a test, with all that supersedes or confirms them. */
  excerpt(isWanted: (text: string) => boolean): Memory;
}

export async function readMemoryTexts(pull: PullRequestChanges, { mayUseIndex = true } = {}): Promise<MemoryTexts> {
  const blobs = await ownBlobs(pull);
  const indexed = mayUseIndex ? await indexedCatalogs(pull, blobs) : undefined;
  const files = [...(indexed ? [] : await ownFiles(pull, blobs)), ...(await foreignFiles(pull))];
  const folded = readFoldRecord(files.find(({ format }) => format === "folded")?.text);
  const parsed = new Map<string, ParsedFile>();
  function parse({ path, format, text }: TextFile): ParsedVersion {
    const file = parsed.get(path + text) ?? parseFile(format, path, text);
    parsed.set(path + text, file);
    return placed(file, { path, root: pull.reader.root, format, reach: "here", session: file.session?.id });
  }

  function catalogs(isWanted: (text: string) => boolean): Catalog[] {
    const own = files.filter(({ format }) => format !== "foreign" && format !== "folded");
    const shared = own.filter(({ format }) => format !== "session").flatMap((file) => withItems(file, isWanted));
    const asFolded = new Set(shared.flatMap(({ text }) => text.match(METADATA) ?? []));
    const present = new Set(shared.flatMap(({ text }) => stampedIds(text)));
    const sessions = own
      .filter(({ format }) => format === "session")
      .flatMap((file) =>
        withItems(file, (item) => isWanted(item) && !asFolded.has(item.match(METADATA)?.[0] ?? ""), isWanted),
      )
      .map(parse);
    // What was cut out of a session was not removed from it.
    const versions = [...shared.map(parse), ...sessions].map(({ parsed, origin }) => ({
      parsed: { ...parsed, session: parsed.session && { ...parsed.session, removed: undefined } },
      origin,
    }));
    const { entries, retired = [] } = ownContents({ versions, statementOf: (entry) => entry });
    const isFolded = ({ id, origin }: MemoryEntry) =>
      folded.lists(origin.session ?? "", id) || (origin.session && present.has(id));
    const foreign = files.filter(({ format, text }) => format === "foreign" && isWanted(text)).map(parse);
    return [
      ...(indexed ?? []),
      toCatalog({
        entries: entries.filter((one) => !isFolded(one)),
        retired: [...retired, ...entries.filter(isFolded)],
      }),
      toCatalog({
        entries: foreign.flatMap(({ parsed }) => parsed.entries),
      }),
    ];
  }

  function excerpt(isWanted: (text: string) => boolean): Memory {
    const first = new Memory(catalogs(isWanted));
    if (indexed) return first;
    const ids = new Set(first.entries().flatMap(({ id, shownPassages = [] }) => [id, ...shownPassages]));
    const refersToOne = (text: string) =>
      [...text.matchAll(REFERENCES)].some(([, list = ""]) => list.split(",").some((id) => ids.has(percentDecoded(id))));
    if (!files.some(({ text }) => refersToOne(text))) return first;
    return new Memory(catalogs((text) => refersToOne(text) || isWanted(text)));
  }
  function citedRefs(): string[] {
    const evidence = new Set(files.flatMap(({ text }) => Array.from(text.matchAll(EVIDENCE), ([, ref = ""]) => ref)));
    const inTexts = new Set([...evidence].flatMap((ref) => [ref.replace(/#.*/, ""), ref]));
    return [...inTexts, ...new Memory(indexed ?? []).citedRefs()];
  }
  return { files, isIndexed: indexed !== undefined, citedRefs, excerpt };
}

const EVIDENCE = /- Evidence: ([\w./-]+\.\w+(?:#[\w.$]*\w)?)/g;
const METADATA = /<!-- memnyx [^<>]*-->/g;
const REFERENCES = /(?: (?:supersedes|confirms)=|[=,]confirms\.)(\S+)/g;

/** A file with its front matter, its headings and some of its list items. None if it has no such item. */
function withItems(file: TextFile, isKept: (item: string) => boolean, mayHaveOne = isKept): TextFile[] {
  if (!mayHaveOne(file.text)) return [];
  const { front, parts } = cutAtItems(file.text);
  const items = new Set(parts.filter((part) => !part.startsWith("#") && isKept(part)));
  const kept = parts.flatMap((part) => (items.has(part) ? part : (/^#.*\n/.exec(part)?.[0] ?? [])));
  return items.size > 0 ? [{ ...file, text: front + kept.join("") }] : [];
}

/** Path to blob. */
async function ownBlobs({ reader, layout, base, files }: PullRequestChanges): Promise<Map<string, string>> {
  const blobs = regularFilesAfter(await reader.diff(undefined, base.commit, layout.dir));
  for (const { path, head } of files) {
    if (head) blobs.set(path, head.blob);
    else blobs.delete(path);
  }
  return blobs;
}

async function ownFiles(
  { reader, layout }: PullRequestChanges,
  blobs: ReadonlyMap<string, string>,
): Promise<TextFile[]> {
  const bytes = await reader.readBlobs([...blobs.values()]);
  return [...blobs].flatMap(([path, blob]) => {
    const [format, text] = [formatOf(layout, path), bytes.get(blob)?.toString()];
    return format && text ? { path, format, text } : [];
  });
}

async function foreignFiles({ code, config, layout }: PullRequestChanges): Promise<TextFile[]> {
  const { after } = await code();
  const paths = after.trackedFiles().filter((path) => !layout.contains(path));
  const chosen = config.sources.discover ? await chosenByShape(after, paths, new Map()) : [];
  const listed = await listedAmong(paths, config.sources);
  const files = await after.readAll(
    await withoutExcluded([...new Set([...chosen, ...listed])], config.sources.exclude),
  );
  return files.map(({ path, text }) => ({ path, format: "foreign", text }));
}

/** Which files are looked into depends on the shapes of others, so the choice is made again until it asks for no more. */
async function chosenByShape(code: CommitCode, paths: string[], shapes: Map<string, Shape>): Promise<string[]> {
  const unread: string[] = [];
  const chosen = chooseMemory(paths, (wanted) => {
    unread.push(...wanted.filter((path) => !shapes.has(path)));
    return shapes;
  });
  if (unread.length === 0) return chosen;
  for (const path of unread) shapes.set(path, "other");
  for (const { path, text } of await code.readAll(unread)) shapes.set(path, shapeOf(text));
  return chosenByShape(code, paths, shapes);
}
