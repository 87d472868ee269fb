import type { Code } from "../../freshness/code/code.js";
import { pathsCitedByEach } from "../../freshness/following/paths.js";
import type { Kind } from "../../model/entry/entry.js";
import { isDurable } from "../../model/entry/kinds.js";
import type { EntryCategory } from "../../search/catalog/catalog.js";
import { namesOf } from "../../search/catalog/mentions.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import type { HitFilter } from "../../search/shortlist.js";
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

/** Every entry that a tool call may bring back: pitfalls, then the other durable ones, and the newest first. */
export function remindablesIn(memory: Memory, code: Code, root: string): Remindable[] {
  const weight = ({ kind }: MemoryEntry) => (kind === "pitfall" ? 2 : Number(isDurable(kind)));
  const entries = memory.size > MOST_ENTRIES ? mostUseful(memory) : memory.entries(isWorthReminding);
  entries.sort((a, b) => weight(b) - weight(a) || (b.time ?? 0) - (a.time ?? 0));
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
    // A path that is nowhere counts as it is cited, since it may yet be created.
    add(
      "path",
      cited.get(entry)?.map(({ ref, at = ref }) => at.replace(/\/$/, "")),
    );
    add("glob", entry.globs);
    add("when", entry.when?.map(comparableOutput));
    // An entry that was not read from a stored table still has what only a search needs.
    const lean = entry.terms ? { ...entry, terms: "", shownPassages: undefined, otherPassages: undefined } : entry;
    return { entry: lean, dispute: disputeNote(memory, entry.id), triggers: [...triggers] };
  });
}

/** The index is written anew whenever memory changes, while an agent waits. */
const MOST_ENTRIES = 12_000;

/** Of a very large memory: those with an error text, other tools' records, and the newest pitfalls and other entries. */
function mostUseful(memory: Memory): MemoryEntry[] {
  const newest = (accepts: (category: EntryCategory) => boolean): HitFilter => ({
    limit: MOST_ENTRIES / 3,
    accepts: (one) => isWorthReminding(one) && !one.hasErrorText && accepts(one),
  });
  const isOurs = ({ format }: EntryCategory) => format !== "foreign";
  const lists = memory.searchEach(
    { now: 0 },
    {
      withErrorText: { limit: memory.size, accepts: (one) => isWorthReminding(one) && one.hasErrorText },
      records: newest((one) => !isOurs(one)),
      pitfalls: newest((one) => isOurs(one) && one.kind === "pitfall"),
      others: newest((one) => isOurs(one) && one.kind !== "pitfall"),
    },
  );
  return Object.values(lists).flatMap((hits) => [...hits]);
}

/** An error text, or a command's output, without its colours, its case and its wrapping. */
export function comparableOutput(text: string): string {
  return oneLine(text.replaceAll(/\p{Cc}\[[\d;]*m/gu, "")).toLowerCase();
}

/** The cited folders that concern a file: its own, and those around it that are not as wide as `src`. */
export function foldersConcerning(path: string): string[] {
  const parts = path.split("/").slice(0, -1);
  const folders = parts.map((_, index) => parts.slice(0, index + 1).join("/")).reverse();
  return folders.length > 1 ? folders.slice(0, -1) : folders;
}
