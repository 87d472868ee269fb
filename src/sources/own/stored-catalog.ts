import type { Catalog, CatalogFacts } from "../../search/catalog/catalog.js";
import { joinTables } from "../../search/catalog/joined-tables.js";
import type { MemoryEntry, Origin } from "../../search/catalog/source-contents.js";
import { decodeTable } from "../../search/catalog/table.js";
import type { Cache } from "../../store/cache.js";

/** The catalog of all that has landed. */
export interface LandedCatalog extends Catalog {
  /** Whether the fold record lists this session. */
  isFolded(session: string): boolean;
  /** See `RowChoice`. */
  released: string[];
  /** The sessions whose work has this patch id, or that had this entry before fold took it to a log or a workstream. */
  sessionsWith(id: string): string[];
}

/** The first part of a stored catalog. Its entries are in segments, which many catalogs share. */
export interface CatalogHead {
  segments: string[];
  facts: CatalogFacts;
  shownByCategory: number[];
  released: string[];
  supplements: [id: string, Partial<MemoryEntry>][];
  /** The content ids of the files that were read in pieces. */
  contents: string[];
}

/** A catalog's own bytes, and those of each of its segments. */
export interface StoredCatalog {
  parts: Buffer[];
  segments: Buffer[][];
}

export const segmentFile = (name: string): string => `segments/${name}`;

/** Undefined if any of its files is missing or damaged. */
export function readCatalog(cache: Cache, key: string): StoredCatalog | undefined {
  const parts = cache.readParts(`catalogs/${key}`);
  if (!parts) return undefined;
  const segments = headOf(parts).segments.map((name) => cache.readParts(segmentFile(name)));
  return segments.every((segment) => segment !== undefined) ? { parts, segments } : undefined;
}

const heads = new WeakMap<Buffer[], CatalogHead>();

export function headOf(parts: Buffer[]): CatalogHead {
  const head = heads.get(parts) ?? (JSON.parse(String(parts[0])) as CatalogHead);
  heads.set(parts, head);
  return head;
}

/** `index-landed.ts` writes these parts. `locate` says where an origin is for this reader. */
export function decodeLanded({ parts, segments }: StoredCatalog, locate: (origin: Origin) => Origin): LandedCatalog {
  const { facts, shownByCategory, released, contents, ...head } = headOf(parts);
  const [, folded, links, shifts, inContent, ...join] = parts as [Buffer, Buffer, Buffer, Buffer, Buffer];
  const columns = joinTables(
    segments.map((segment) => decodeTable(segment, locate)),
    join,
  );
  const supplements = new Map(head.supplements);

  return {
    ...facts,
    ...columns,
    shownByCategory,
    released,
    entryAt(row) {
      const entry = Object.assign(columns.entryAt(row), supplements.get(columns.texts.ids.at(row)));
      const content = contents[inContent.readUInt32LE(4 * row) - 1];
      if (content) Object.assign(entry, { line: entry.line + shifts.readUInt32LE(4 * row) }).origin.content = content;
      return entry;
    },
    isFolded: (session) => folded.includes(`\n${session}\n`),
    sessionsWith(id) {
      const sessions = [];
      for (let at = links.indexOf(` ${id} `); at >= 0; at = links.indexOf(` ${id} `, at + 1)) {
        const start = links.lastIndexOf("\n", at) + 1;
        sessions.push(links.toString("utf8", start, links.indexOf("\t", start)));
      }
      return sessions;
    },
  };
}
