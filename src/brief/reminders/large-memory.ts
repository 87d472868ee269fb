import type { Code } from "../../freshness/code/code.js";
import { codeInWorkTree } from "../../freshness/code/work-tree.js";
import { judgeCitations } from "../../freshness/following/paths.js";
import type { Scope } from "../../project/scope.js";
import type { EntryCategory } from "../../search/catalog/catalog.js";
import { isOwnId } from "../../search/catalog/mentions.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import { categoryOf } from "../../search/catalog/table.js";
import type { Memory } from "../../search/memory.js";
import type { HitFilter } from "../../search/shortlist.js";
import { readMemory } from "../../sources/all.js";
import { beginReading } from "../../sources/reading/reading.js";
import { addTo } from "../../text/groups.js";
import { asRemindables, isWorthReminding, placeOfPath, type Remindable, type Trigger } from "./triggers.js";

// The index is written anew whenever memory changes, while an agent waits. So of a very large memory it holds only the
// most useful entries, and for the others only what would bring them back. Those are read when that happens.

const MOST_HELD = 12_000;
/** Of the pitfalls, and again of the other entries. */
const NEWEST_HELD = 4000;

export interface IndexContents {
  entries: MemoryEntry[];
  /** For each trigger that may have more entries than those: the id, or the paths as they are cited. */
  leftOut: Map<Trigger, string[]>;
}

/** What the index must have, so that a tool call can bring any entry back. */
export function contentsOfIndex(memory: Memory, code: Code): IndexContents {
  const leftOut = new Map<Trigger, string[]>();
  if (memory.size <= MOST_HELD) return { entries: memory.entries(isWorthReminding), leftOut };
  const entries = mostUseful(memory);
  const held = new Set(entries.map(({ id }) => id));
  for (const id of memory.ids(isWorthReminding)) if (!held.has(id)) leftOut.set(`id:${id}`, [id]);
  const cited = memory.citations().flatMap((one) => (one.ref.includes("#") ? [] : { ...one, from: "-" }));
  for (const path of judgeCitations(code, cited)) addTo(leftOut, `path:${placeOfPath(path)}`, path.ref);
  return { entries, leftOut };
}

/** One tool call may name many files. */
const memories = new WeakMap<Scope, Memory>();

/** The entries that the index has left out for these of its `leftOut` values, among some that it has. */
export async function readLeftOut(scope: Scope, values: readonly string[]): Promise<Remindable[]> {
  const { root } = scope.here;
  const memory = memories.get(scope) ?? (await readMemory(beginReading(scope)));
  memories.set(scope, memory);
  const named = values.flatMap((id) => (isOwnId(id) && memory.live(id)) || []);
  const entries = [...memory.citing(values), ...named].filter((entry) => isWorthReminding(categoryOf(entry)));
  return asRemindables(entries, memory, codeInWorkTree({ ...scope, root }), root);
}

/** Other tools' records, the entries with an error text or a link, and the newest pitfalls and other entries. */
function mostUseful(memory: Memory): MemoryEntry[] {
  const isAlwaysHeld = ({ format, hasErrorText }: EntryCategory) => format === "foreign" || hasErrorText;
  const newest = (isPitfall: boolean): HitFilter => ({
    limit: NEWEST_HELD,
    accepts: (one) => isWorthReminding(one) && !isAlwaysHeld(one) && (one.kind === "pitfall") === isPitfall,
  });
  const { pitfalls, others } = memory.searchEach({ now: 0 }, { pitfalls: newest(true), others: newest(false) });
  const linking = memory.naming(" ../").flatMap(({ id }) => memory.live(id) ?? []);
  const all = [
    ...memory.entries((one) => isWorthReminding(one) && isAlwaysHeld(one)),
    ...pitfalls,
    ...others,
    ...linking.filter((entry) => isWorthReminding(categoryOf(entry))),
  ];
  return [...new Map(all.map((entry) => [entry.id, entry])).values()];
}
