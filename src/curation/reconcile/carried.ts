import { join } from "node:path";
import { readJson } from "../../store/files.js";
import { writeIfPossible } from "../../store/writes.js";
import { shortHash } from "../../text/hash.js";
import type { LockedSite, Site } from "../site/site.js";

// A line that is missing from a document may be new, or may have been deleted on purpose. Only a record of what was
// written can tell. It holds hashes, so that `forget` has nothing to purge in it.

/** What a write carries from a session. `place` is the document, or the folder of decision records. */
export interface CarriedMarks {
  place: string;
  marks: readonly string[];
}

function recordFile({ scope }: Site): string | undefined {
  return scope && join(scope.stateDir, "reconciled.json");
}

function readKeys(site: Site): Set<unknown> {
  const file = recordFile(site);
  const keys = file && readJson<unknown>(file);
  return new Set(Array.isArray(keys) ? keys : []);
}

function keyOf(place: string, mark: string): string {
  return shortHash(`${place}\n${mark}`);
}

/** Tells whether an earlier run in this clone carried a mark to this place. */
export function carriedTo(site: Site, place: string): (mark: string) => boolean {
  const keys = readKeys(site);
  return (mark) => keys.has(keyOf(place, mark));
}

export function recordCarried(site: LockedSite, { place, marks }: CarriedMarks): void {
  const file = recordFile(site);
  if (!file || marks.length === 0) return;
  const keys = new Set([...readKeys(site), ...marks.map((mark) => keyOf(place, mark))]);
  writeIfPossible(file, JSON.stringify([...keys]));
}
