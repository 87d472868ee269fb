import type { Scope } from "../project/scope.js";
import type { SourceContents } from "../search/catalog/source-contents.js";
import { stampOf } from "../store/stamps.js";
import { shortHash } from "../text/hash.js";
import { mayBeCopy } from "./curated-copies.js";
import { listedFiles } from "./found/listed.js";
import { type FoundContents, noteName, readStored, store, writeNote } from "./found/stored.js";
import type { Reading } from "./reading/reading.js";

/** What the last look at a worktree's files came to. */
interface LastLook {
  version: string;
  warnings: string[];
}

/**
 * Memory that the repository had before memnyx, or keeps beside it: in a usual place, listed in the config, or found
 * by its shape. While no file's size or times change, none of them is read.
 */
export async function existingMemory(reading: Reading): Promise<FoundContents> {
  const { scope, history } = reading;
  const { config, here, cache } = scope;
  const listed = await listedFiles(reading);
  const byShape = new Set(await trackedMemory(reading));
  for (const path of listed.paths) byShape.delete(path);
  const paths = [...new Set(listed.paths), ...byShape];
  if (paths.length === 0) return { entries: [], warnings: listed.warnings };

  const { stamp, isReliable } = stampOf(here.root, paths);
  const cut = [...history.cut()];
  const state = shortHash(JSON.stringify([stamp, here.head, cut, config.sources.exclude, byShape.size]), 32);
  let look = cache.readValue<LastLook>(noteName(scope, "files"), state);
  let contents = look && readStored(scope, look.version);
  if (!look || !contents) {
    const files = await (await import("./found/read-files.js")).readFiles(scope, paths, byShape);
    look = { version: shortHash(`${files.version}${cut}`, 32), warnings: files.warnings };
    contents = readStored(scope, look.version);
    if (!contents) {
      const parsed = await files.parse(() => reading.files.mustStop());
      if (reading.files.isPartial) return parsed;
      contents = await catalogue(scope, look.version, parsed);
    }
    if (isReliable) writeNote(scope, "files", look, state);
  }
  return { ...contents, warnings: [...listed.warnings, ...look.warnings] };
}

/** Whether a copy is shown depends on the other sources, so the few entries that may be copies are left loose. */
async function catalogue(scope: Scope, version: string, contents: SourceContents): Promise<FoundContents> {
  const { placesOf } = await import("./found/places.js");
  const { entries } = contents;
  const certain = { ...contents, entries: entries.filter((entry) => !mayBeCopy(entry)) };
  return store(scope, version, certain, { entries: entries.filter(mayBeCopy), places: placesOf(entries) });
}

/** git writes a new index whenever what it tracks changes, and only then is the repository searched again. */
async function trackedMemory(reading: Reading): Promise<string[]> {
  const { scope, history } = reading;
  const { config, layout, cache } = scope;
  if (!config.sources.discover) return [];
  const state = `${history.indexStamp()} ${layout.dir}`;
  const known = cache.readValue<string[]>(noteName(scope, "tracked"), state);
  if (known) return known;
  const found = (await import("./found/discover.js")).discover(reading);
  writeNote(scope, "tracked", found, state);
  return found;
}
