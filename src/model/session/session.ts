import { attempt, errorAt } from "../../errors.js";
import { type Document, MAX_NESTING, parseDocument } from "../../markdown/document.js";
import { containsLine, linesIn } from "../../markdown/lines.js";
import { contentBlocks } from "../../markdown/section-edits.js";
import { findSection } from "../../markdown/sections.js";
import { readEntries } from "../entry/entries.js";
import type { PlacedEntry } from "../entry/entry.js";
import { stampedIds } from "../entry/metadata.js";
import { folderSessionAt } from "../layout.js";
import { ANCHOR_HEADING, type Anchor, readAnchor } from "./anchor.js";
import { laterState, type Marker } from "./marker.js";
import { readMarker } from "./marker-syntax.js";
import { markerFromTable } from "./older-form.js";
import { proseOf } from "./standard-sections.js";

/** One version of a session's file. */
export interface Session {
  /** The name of its folder. */
  id: string;
  /** For messages. */
  path: string;
  text: string;
  document: Document;
  marker: Marker;
  /** True while it has a Field/Value table and no front matter. */
  olderForm: boolean;
  goal: string | undefined;
  outcome: string | undefined;
  anchor: Anchor | undefined;
  entries: PlacedEntry[];
}

/** Throws when the marker is malformed, or when entries could be misread as removed. */
export function parseSession(text: string, id: string, path: string): Session {
  const document = parseDocument(text);
  const conflict = document.lines.findIndex((line) => /^<{7}[ \r\n]/.test(line));
  if (conflict >= 0 && document.lines.slice(conflict).some((line) => /^>{7}(\s|$)/.test(line))) {
    const hint = "Resolve the conflict, keeping the entries of both sides.";
    const place = { source: path, line: conflict + 1, problem: "this holds conflict markers." };
    throw errorAt("conflict", place, hint, `${path}:${place.line} holds conflict markers.`);
  }
  if (document.tooDeepAt !== undefined) {
    const problem = `lists and quotes may nest at most ${MAX_NESTING} levels deep.`;
    throw errorAt(
      "too-large",
      { source: path, line: document.tooDeepAt + 1, problem },
      "Flatten them. Nothing was changed.",
    );
  }
  const marker = readMarker(text, id, path);
  const entries = readEntries(document, id);
  requireNoHiddenEntry(document, entries, path);
  return {
    id,
    path,
    text,
    document,
    marker: marker ?? markerFromTable(document, id),
    olderForm: marker === undefined,
    goal: proseOf(document, "Goal"),
    outcome: proseOf(document, "Outcome") ?? proseOf(document, "Accomplished"),
    anchor: readAnchor(document),
    entries,
  };
}

/** For someone else's copy, which may be missing or damaged. */
export function parseCopy(text: string | undefined, id: string, path: string): Session | undefined {
  return text === undefined ? undefined : attempt(() => parseSession(text, id, path)).value;
}

/** The same session with another text. */
export function reparse(session: Session, text: string): Session {
  return text === session.text ? session : parseSession(text, session.id, session.path);
}

/** An unclosed fence or comment swallows the items after it. They must not pass for removed. */
function requireNoHiddenEntry(document: Document, entries: PlacedEntry[], path: string): void {
  const seen = new Set(entries.map(({ id }) => id));
  for (const block of document.blocks) {
    if (block.type === "list") continue;
    const hidden = stampedIds(linesIn(document, block).join("\n")).find((id) => !seen.has(id));
    if (hidden === undefined) continue;
    const hint = "Close the code fence or comment that starts there, or make the entry a list item again.";
    const place = { source: path, line: block.start + 1, problem: `this hides entry ${hidden}.` };
    throw errorAt("bad-file", place, hint, `${path}:${place.line} hides entry ${hidden}.`);
  }
}

/** The ids that this version has or has had. */
export function knownIds({ marker, entries }: Session): Set<string> {
  return new Set([...(marker.entries ?? []), ...entries.map(({ id }) => id)]);
}

export function removedIds({ marker, entries }: Session): Set<string> {
  const present = new Set(entries.map(({ id }) => id));
  return new Set(marker.entries?.filter((id) => !present.has(id)));
}

/**
 * Whether `copy` delivers `latest`: it is as far along, each entry is in it or was removed from it on purpose, and it
 * has none that `latest` has removed. Other words count against it only if it `isEarlier`: else they are a later edit.
 */
export function containsSession(copy: Session, latest: Session, isEarlier = false): boolean {
  const [known, removed] = [knownIds(copy), removedIds(latest)];
  const words = new Map(latest.entries.map(({ id, text, why }) => [id, `${text}\n${why}`]));
  const isOutdated = ({ id, text, why }: PlacedEntry) =>
    removed.has(id) || (isEarlier && words.has(id) && words.get(id) !== `${text}\n${why}`);
  const asFar = laterState(copy.marker.state, latest.marker.state) === copy.marker.state;
  return asFar && latest.entries.every(({ id }) => known.has(id)) && !copy.entries.some(isOutdated);
}

/** Whether a reader would learn anything from it. */
export function saysSomething({ entries, goal, outcome }: Session): boolean {
  return entries.length > 0 || goal !== undefined || outcome !== undefined;
}

/** Opened, with nothing recorded: a goal or an automatic checkpoint is not worth a rescue. */
export function isEmptySession({ marker, entries, anchor, document }: Session): boolean {
  if (marker.state !== "open" || entries.length > 0 || anchor?.next || anchor?.context.length) return false;
  const ignored = [findSection(document, ["Goal"]), findSection(document, [ANCHOR_HEADING])];
  const firstSection = document.blocks.find((block) => block.level > 1)?.start ?? 0;
  const written = contentBlocks(document, { blocks: document.blocks }).filter(
    ({ type, start }) => type !== "heading" && start > firstSection,
  );
  return written.every(({ start }) => ignored.some((section) => containsLine(section, start)));
}

/** Another tool closes a session by moving its file. It has then taken the entries to shared memory in its own way. */
export function wasClosedByAnotherTool({ path, marker }: Session): boolean {
  return folderSessionAt(path) !== undefined && marker.state === "finalized" && !marker.finalized_at;
}
