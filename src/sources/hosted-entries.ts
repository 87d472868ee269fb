import type { HostedEntry } from "../forge/hosted-kb.js";
import { DECAYS, ENTRY_ID_DIGITS, MAX_ENTRY_CHARACTERS } from "../model/entry/entry.js";
import { usableId } from "../model/naming.js";
import { indexEntry } from "../search/catalog/indexing.js";
import type { MemoryEntry, Origin } from "../search/catalog/source-contents.js";
import { shorten } from "../text/display.js";
import { shortHash } from "../text/hash.js";
import { kindSuggestedBy } from "./formats/foreign-kinds.js";

/** The server chose these for the question, so one without a score still counts as a fair match. */
const UNSTATED_SIMILARITY = 0.5;

export function toEntries(entries: readonly HostedEntry[], server: Pick<Origin, "path" | "root">): MemoryEntry[] {
  const origin: Origin = { ...server, format: "foreign", reach: "hosted" };
  return entries.flatMap((given) => {
    const text = shorten([given.title, given.content.trim()].filter(Boolean).join(": "), MAX_ENTRY_CHARACTERS);
    if (text === "") return [];
    const entry = indexEntry({
      id: usableId(String(given.id ?? "")) ?? shortHash(text, ENTRY_ID_DIGITS),
      kind: kindSuggestedBy(given.category ?? "") ?? "note",
      text,
      at: /^\d{4}-\d\d-\d\d/.test(given.created_at ?? "") ? given.created_at : undefined,
      decay: DECAYS.find((decay) => decay === given.decay) ?? "medium",
      evidence: [],
      supersedes: given.supersedes ?? [],
      buildsOn: given.builds_on ?? [],
    });
    return [{ ...entry, origin, similarity: Math.min(1, Math.max(0, given.similarity ?? UNSTATED_SIMILARITY)) }];
  });
}
