import { inOrderWritten, nearDuplicates } from "../curation/document/duplicates.js";
import { isDurable } from "../model/entry/kinds.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { groupBy } from "../text/groups.js";

/** For each entry that nearly repeats an earlier one, that one's id. */
export function originalsOf(entries: readonly MemoryEntry[]): Map<string, string> {
  const pairs = [...groupBy(inOrderWritten(entries), groupOf).values()].flatMap((group) => nearDuplicates(group));
  return new Map(pairs.map(({ entry, original }) => [entry.id, original.id]));
}

/** An entry is compared with those that `audit` compares its line with. Records, and what only tells of the past, are not. */
function groupOf({ origin, kind, done, title }: MemoryEntry): string | undefined {
  if (origin.reach === "unmerged" || origin.reach === "history" || origin.reach === "workspace") return undefined;
  if (origin.format === "foreign") return origin.byShape || title || kind === "status" ? undefined : "curated";
  if (origin.format === "workstream" && kind === "followup") return done ? undefined : origin.path;
  return origin.format === "durable" || isDurable(kind) ? "durable" : undefined;
}
