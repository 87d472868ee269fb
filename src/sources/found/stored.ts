import type { Scope } from "../../project/scope.js";
import type { Catalog, CatalogFacts } from "../../search/catalog/catalog.js";
import { catalogOf, chooseRows } from "../../search/catalog/cataloging.js";
import type { SourceContents } from "../../search/catalog/source-contents.js";
import { decodeTable, encodeTable, tableOf } from "../../search/catalog/table.js";
import { shortHash } from "../../text/hash.js";
import type { FoundPlace } from "./places.js";

/** What a source holds, where most of it was catalogued by an earlier command. */
export interface FoundContents extends SourceContents {
  stored?: Catalog;
  places?: FoundPlace[];
}

/** For several worktrees, and the branches that they switch between. */
const FILES_KEPT = 10;
const NOTES_KEPT = 100;

/** The name of a small cache file that each worktree has its own of. */
export function noteName({ here }: Scope, subject: string): string {
  return `found-notes/${subject}-${shortHash(here.root)}.json`;
}

export function writeNote(scope: Scope, subject: string, value: unknown, key?: string): void {
  scope.cache.writeValue(noteName(scope, subject), value, key);
  scope.cache.keepNewest("found-notes", NOTES_KEPT);
}

/** What was stored for this version of a source. */
export function readStored(scope: Scope, version: string): FoundContents | undefined {
  const parts = scope.cache.readParts(fileOf(scope, version));
  return parts && decode(scope, parts);
}

/** Catalogues `contents` and stores them, with `rest` as it is. */
export function store(scope: Scope, version: string, contents: SourceContents, rest: FoundContents): FoundContents {
  const { rows, facts } = chooseRows(contents, scope.journal.forgotten(), (entry) => entry);
  const parts = [Buffer.from(JSON.stringify([rest, facts])), ...encodeTable(tableOf(rows))];
  scope.cache.writeParts(fileOf(scope, version), parts);
  scope.cache.keepNewest("found", FILES_KEPT);
  return decode(scope, parts);
}

function fileOf({ journal }: Scope, version: string): string {
  return `found/${shortHash([version, ...journal.forgotten()].join("\n"), 32)}`;
}

/** Worktrees share what is stored, so each puts in its own root. */
function decode({ here: { root } }: Scope, [first, ...parts]: readonly Buffer[]): FoundContents {
  const [rest, facts] = JSON.parse(String(first)) as [FoundContents, CatalogFacts];
  return {
    ...rest,
    entries: rest.entries.map((entry) => ({ ...entry, origin: { ...entry.origin, root } })),
    stored: catalogOf(
      decodeTable(parts, (origin) => ({ ...origin, root })),
      facts,
    ),
  };
}
