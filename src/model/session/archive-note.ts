import { usualEnding } from "../../markdown/lines.js";
import { writePieces } from "../../merge/basics/markers.js";
import type { MergeOptions, MergeResult } from "../../merge/basics/result.js";
import { mapThree, SIDES, type Three } from "../../merge/basics/three-way.js";
import { stampedIds, supersededIdsIn } from "../entry/metadata.js";
import { archiveNumber } from "../layout.js";

// MEMORY.md has one paragraph that leads to its archive. It also tells a merge which side has moved entries there.

export const ARCHIVE_NOTE = /^Older entries are in `[^`\n]*`, in the files up to\s`(\d{4}-a\d{4}\.md)`\.(?=\r?$)/m;

export function archiveNote(folder: string, lastName: string): string {
  return `Older entries are in \`${folder}/\`, in the files up to \`${lastName}\`.`;
}

/**
 * If one side has deleted an entry and the other has moved it to the archive, both lack it and would merge cleanly, and
 * the archive would bring it back. A merge may change only its own file, so this ends the result with a conflict.
 */
export function withArchiveConflict(versions: Three<string>, merged: MergeResult, options: MergeOptions): MergeResult {
  const names = mapThree(versions, (text) => ARCHIVE_NOTE.exec(text)?.[1] ?? "");
  const [mover, other] = SIDES.filter((side) => archiveNumber(names[side]) > archiveNumber(names.base));
  if (!mover || other || options.favor) return merged;
  const kept = new Set([versions.ours, versions.theirs].flatMap(stampedIds));
  const superseded = new Set(supersededIdsIn(merged.text));
  const ids = stampedIds(versions.base).filter((id) => !kept.has(id) && !superseded.has(id));
  if (ids.length === 0) return merged;

  const eol = usualEnding(merged.text) ?? "\n";
  const note = [
    "This side has moved old entries to the archive, and the other has deleted some of them.",
    "Run each command to delete the entry there too, and then remove this conflict.",
    ...ids.filter((id) => /^[\w.-]+$/.test(id)).map((id) => `git memnyx forget ${id}`),
  ];
  const sides = { base: "", ours: "", theirs: "", [mover]: note.map((line) => line + eol).join("") };
  const pieces = [merged.text, merged.text.endsWith("\n") ? eol : eol + eol, { ...sides, reason: "moved" as const }];
  const { text, conflicts } = writePieces(pieces, eol, options);
  return { ...merged, text, conflicts: [...merged.conflicts, ...conflicts] };
}
