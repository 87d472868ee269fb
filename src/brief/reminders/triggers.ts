import { posix } from "node:path";
import type { Code } from "../../freshness/code/code.js";
import { type CitationInFile, judgeCitations } from "../../freshness/following/paths.js";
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
  const pathsOf = citedPlacesAmong(entries.filter(isAboutThisCode), code);
  return entries.map((entry, row) => {
    const triggers: Trigger[] = [
      `id:${entry.id}`,
      ...(names.get(row) ?? []).map((name): Trigger => `name:${name}`),
      ...(isAboutThisCode(entry) ? pathsOf(entry) : []).map((path): Trigger => `path:${path}`),
      ...(entry.globs ?? []).map((glob): Trigger => `glob:${glob}`),
      ...(entry.when ?? []).map((text): Trigger => `when:${comparableOutput(text)}`),
    ];
    return {
      entry: { ...entry, terms: "", shownPassages: undefined, otherPassages: undefined },
      dispute: disputeNote(memory, entry.id),
      triggers: [...new Set(triggers)].filter((trigger) => !/\p{Cc}|^\w+:$/u.test(trigger)),
    };
  });
}

/** The index is written anew whenever memory changes, while an agent waits. */
const MOST_ENTRIES = 12_000;

/** Of a very large memory: other tools' records, and the newest pitfalls and other entries. */
function mostUseful(memory: Memory): MemoryEntry[] {
  const newest = (accepts: (category: EntryCategory) => boolean): HitFilter => ({
    limit: MOST_ENTRIES / 3,
    accepts: (one) => isWorthReminding(one) && accepts(one),
  });
  const isOurs = ({ format }: EntryCategory) => format !== "foreign";
  const lists = memory.searchEach(
    { now: 0 },
    {
      records: newest((one) => !isOurs(one)),
      pitfalls: newest((one) => isOurs(one) && one.kind === "pitfall"),
      others: newest((one) => isOurs(one) && one.kind !== "pitfall"),
    },
  );
  return Object.values(lists).flatMap((hits) => [...hits]);
}

/** Where each entry's cited paths are now. One that is nowhere counts as it is cited, since it may yet be created. */
function citedPlacesAmong(entries: readonly MemoryEntry[], code: Code): (entry: MemoryEntry) => string[] {
  const keyed = ({ citations, origin }: MemoryEntry) =>
    citations
      .filter(({ form }) => form !== "mention" && form !== "commit")
      .map((citation) => {
        // Our own files are many, and cite from the top.
        const from = origin.format === "foreign" ? origin.path : "";
        return { ...citation, from, key: `${posix.dirname(from)}\n${citation.form}\n${citation.ref}` };
      });
  const distinct = new Map<string, CitationInFile & { key: string }>();
  for (const entry of entries) for (const citation of keyed(entry)) distinct.set(citation.key, citation);
  const places = new Map(judgeCitations(code, [...distinct.values()]).map(({ key, at, ref }) => [key, at ?? ref]));
  return (entry) => keyed(entry).flatMap(({ key }) => places.get(key)?.replace(/\/$/, "") ?? []);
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
