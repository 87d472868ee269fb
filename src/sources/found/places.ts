import { posix } from "node:path";
import type { Kind } from "../../model/entry/entry.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import { count, quoted } from "../../text/display.js";
import { groupBy } from "../../text/groups.js";

/** A file or folder in which memory was found. */
export interface FoundPlace {
  place: string;
  entries: number;
  /** Such as "52 decision records" or "1 lesson". */
  holds: string;
}

const NOUNS: Partial<Record<Kind, string>> = { decision: "decision", pitfall: "lesson", preference: "rule" };

/** The largest first. Files that share a folder count as that folder. A record that no longer holds counts too. */
export function placesOf(entries: readonly MemoryEntry[], placeOf = folderOrFile(entries)): FoundPlace[] {
  const counted = entries.filter(({ status, supersededBy }) => status || supersededBy === undefined);
  return [...groupBy(counted, ({ origin }) => placeOf(origin.path))]
    .map(([place, held]) => ({ place, entries: held.length, holds: describeKinds(held) }))
    .sort((a, b) => b.entries - a.entries);
}

function folderOrFile(entries: readonly MemoryEntry[]): (path: string) => string {
  const files = [...new Set(entries.map(({ origin }) => origin.path))];
  const filesIn = groupBy(files, posix.dirname);
  return (path) => {
    const folder = posix.dirname(path);
    // The top and `docs` hold much else.
    return (filesIn.get(folder)?.length ?? 0) > 1 && !/^(\.|docs?)$/.test(folder) ? `${folder}/` : path;
  };
}

function describeKinds(entries: readonly MemoryEntry[]): string {
  const isMostly = (test: (entry: MemoryEntry) => unknown) => entries.filter(test).length >= 0.8 * entries.length;
  const [, noun] = Object.entries(NOUNS).find(([kind]) => isMostly((entry) => entry.kind === kind)) ?? [];
  if (noun === undefined) return count(entries.length, "entry", "entries");
  return count(entries.length, noun === "decision" && isMostly(({ status }) => status) ? "decision record" : noun);
}

const PLACES_NAMED = 4;

/** "Found 52 decision records in docs/adr/, 25 lessons in LESSONS.md." */
export function describePlaces(places: readonly FoundPlace[]): string {
  if (places.length === 0)
    return "Found no decision records or lessons. If you have some, list them under `sources.paths` in .memnyxrc.";
  const named = places.slice(0, PLACES_NAMED).map(({ holds, place }) => `${holds} in ${quoted(place)}`);
  const others = places.length - named.length;
  const more = others > 0 ? `, and more in ${count(others, "other place")}. \`git memnyx sources\` lists them all` : "";
  return `Found ${named.join(", ")}${more}.`;
}
