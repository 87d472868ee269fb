import { stripVTControlCharacters } from "node:util";
import type { Code } from "../../freshness/code/code.js";
import { type PathState, pathsCitedByEach } from "../../freshness/following/paths.js";
import type { Citation } from "../../model/entry/citations.js";
import type { Kind } from "../../model/entry/entry.js";
import { isDurable } from "../../model/entry/kinds.js";
import type { EntryCategory } from "../../search/catalog/catalog.js";
import { namesOf } from "../../search/catalog/mentions.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import { foldersAround } from "../../search/path-match.js";
import { oneLine } from "../../text/display.js";
import { addTo } from "../../text/groups.js";
import { disputeNote } from "../parts/entry-lines.js";

/** What brings an entry back: its id, another name of it, a path that it cites, a glob, or an error text. */
export type TriggerKind = "id" | "name" | "path" | "glob" | "when";
/** It holds no tab and no line break. */
export type Trigger = `${TriggerKind}:${string}`;

/** An entry as a reminder needs it. */
export interface Remindable {
  entry: MemoryEntry;
  /** See `disputeNote`. */
  dispute: string;
  triggers: Trigger[];
}

/** These tell how one piece of work went, and teach the next nothing. */
const PASSING: readonly Kind[] = ["breadcrumb", "approach", "status"];

export function isWorthReminding({ kind, done, isRetired }: EntryCategory): boolean {
  return !done && !isRetired && !PASSING.includes(kind);
}

/** Pitfalls first, then the other durable entries, and the newest first. */
export function asRemindables(found: readonly MemoryEntry[], memory: Memory, code: Code, root: string): Remindable[] {
  const weight = ({ kind }: MemoryEntry) => (kind === "pitfall" ? 2 : Number(isDurable(kind)));
  const entries = found.toSorted((a, b) => weight(b) - weight(a) || (b.time ?? 0) - (a.time ?? 0));
  const names = new Map<number, string[]>();
  for (const [name, row] of namesOf(entries)) addTo(names, row, name);
  // A workspace's entries cite paths of their own folder.
  const isAboutThisCode = ({ origin }: MemoryEntry) => origin.root === root;
  const cited = pathsCitedByEach(code, entries.filter(isAboutThisCode));
  return entries.map((entry, row) => {
    const triggers = new Set<Trigger>([`id:${entry.id}`]);
    const add = (kind: TriggerKind, values: readonly string[] = []) => {
      for (const value of values) if (/^[^\t\n\r\0]+$/.test(value)) triggers.add(`${kind}:${value}`);
    };
    add("name", names.get(row));
    add("path", cited.get(entry)?.map(placeOfPath));
    add("glob", entry.globs);
    add("when", entry.when?.map(comparableOutput));
    // An entry that was not read from a stored table still has what only a search needs.
    const lean = entry.terms ? { ...entry, terms: "", shownPassages: undefined, otherPassages: undefined } : entry;
    return { entry: lean, dispute: disputeNote(memory, entry.id), triggers: [...triggers] };
  });
}

/** A path that is nowhere counts as it is cited, since it may yet be created. */
export function placeOfPath({ ref, at = ref }: Citation & PathState): string {
  return at.replace(/\/$/, "");
}

/** An error text, or a command's output, without its colours, its case and its wrapping. */
export function comparableOutput(text: string): string {
  return oneLine(stripVTControlCharacters(text)).toLowerCase();
}

/** The cited folders that concern a file: its own, and those around it that are not as wide as `src`. */
export function foldersConcerning(path: string): string[] {
  const folders = foldersAround(path).reverse();
  return folders.length > 1 ? folders.slice(0, -1) : folders;
}
