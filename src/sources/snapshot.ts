import type { Scope } from "../project/scope.js";
import type { Catalog, CatalogFacts } from "../search/catalog/catalog.js";
import { catalogOf } from "../search/catalog/cataloging.js";
import { decodeTable, type EntryTable, encodeTable } from "../search/catalog/table.js";
import { Memory } from "../search/memory.js";
import { lastCatalog } from "./own/last-catalog.js";

// A reader that knows by other means that memory has not changed can search it again without asking git anything.

interface SnapshotHead {
  /** The caller's name for this state of memory. */
  version: string;
  size: number;
  /** For each catalog but the landed one, which is stored already. */
  catalogs: { facts: CatalogFacts; parts: number }[];
}

/** Stores what `readCatalogs` has just given, as the cache file `name`. `size` is that of their `Memory`. */
export function writeSnapshot(
  { cache }: Scope,
  { name, version, size }: { name: string; version: string; size: number },
  [, ...others]: readonly Catalog[],
): void {
  if (!others.every(isTable)) return;
  const tables = others.map(encodeTable);
  const catalogs = others.map((catalog, at) => ({ facts: factsOf(catalog), parts: tables[at]?.length ?? 0 }));
  const head: SnapshotHead = { version, size, catalogs };
  cache.writeParts(name, [Buffer.from(JSON.stringify(head)), ...tables.flat()]);
}

/** It ranks as that memory did. Its entries do not know where they are from, so they are good only for their words and ids. */
export function readSnapshot(scope: Scope, name: string, version: string): Memory | undefined {
  const [first, ...parts] = scope.cache.readParts(name) ?? [];
  const head = first && (JSON.parse(String(first)) as SnapshotHead);
  const landed = head?.version === version ? lastCatalog(scope)?.catalog : undefined;
  if (!head || !landed) return undefined;
  const others = head.catalogs.map(({ facts, parts: amount }) =>
    catalogOf(
      decodeTable(parts.splice(0, amount), (origin) => origin),
      facts,
    ),
  );
  const memory = new Memory([landed, ...others]);
  // This worktree's landed catalog may have been dropped for another's.
  return memory.size === head.size ? memory : undefined;
}

function isTable(catalog: Catalog): catalog is Catalog & EntryTable {
  return "index" in catalog;
}

/** Only what decides which entries are shown, and their ranks. */
function factsOf({ shown, searched, successors, closed, confirmations }: Catalog): CatalogFacts {
  const rest = { sessions: [], workstreams: [], contributions: [], warnings: [], notices: [] };
  return { shown, searched, successors, closed, confirmations, ...rest };
}
