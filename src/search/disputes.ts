import { supersedingArguments } from "../model/entry/advice.js";
import { quoted } from "../text/display.js";
import { addTo, groupBy } from "../text/groups.js";
import type { MemoryEntry } from "./catalog/source-contents.js";

/** The entry `successor` says that it replaces the entry `old`. */
export interface Supersession {
  old: string;
  successor: string;
  /** It is on another branch only. */
  isUnmerged: boolean;
}

/** Another live entry says otherwise. */
export interface Dispute {
  by: MemoryEntry;
  /** The entry that both replace. Undefined if `by` replaces the disputed entry itself, on another branch. */
  over: string | undefined;
}

/**
 * Each disputed entry's disputes, by its id. They come only from what entries say that they replace, never from their
 * words. `live` finds an entry that is shown.
 */
export function findDisputes(
  supersessions: readonly Supersession[],
  live: (id: string) => MemoryEntry | undefined,
): Map<string, Dispute[]> {
  const disputes = new Map<string, Dispute[]>();
  function add(id: string, dispute: Dispute): void {
    const isKnown = dispute.by.id === id || disputes.get(id)?.some(({ by }) => by.id === dispute.by.id);
    if (!isKnown) addTo(disputes, id, dispute);
  }

  const unmerged = groupBy(
    supersessions.filter(({ isUnmerged }) => isUnmerged),
    ({ old }) => old,
  );
  for (const old of [...unmerged.keys()].filter(live)) {
    // That branch may have replaced its replacement too. A set's loop also visits what is added meanwhile.
    const later = new Set([old]);
    for (const id of later) {
      const by = id === old ? undefined : live(id);
      if (by) add(old, { by, over: undefined });
      else for (const { successor } of unmerged.get(id) ?? []) later.add(successor);
    }
  }
  for (const [over, all] of groupBy(supersessions, ({ old }) => old)) {
    const ids = new Set(all.map(({ successor }) => successor));
    const rivals = ids.size > 1 ? [...ids].flatMap((id) => live(id) ?? []).filter(({ done }) => !done) : [];
    for (const entry of rivals) {
      // Other tools split one record into several in this way, and mean no disagreement by it.
      const others = rivals.filter((by) => [entry, by].some(({ origin }) => origin.format !== "foreign"));
      for (const by of others) add(entry.id, { by, over });
    }
  }
  return disputes;
}

/** As it follows the word "disputed". */
export function describeDispute({ by, over }: Dispute): string {
  const { reach, branch } = by.origin;
  const where = reach === "unmerged" ? ` on ${branch ?? "a detached HEAD"}, which is not merged` : "";
  return over === undefined ? `${by.id} replaces it${where}` : `${by.id} also replaces ${over}${where}`;
}

/** What `check` and `audit` say about an entry that replaces the same one as another does. */
export function rivalryOf(id: string, disputes: readonly Dispute[] = []): { message: string; hint: string }[] {
  return disputes
    .filter(({ over }) => over !== undefined)
    .map((dispute) => ({
      message: `Entry ${quoted(id)} is disputed: ${quoted(describeDispute(dispute))}. That entry says: "${quoted(dispute.by.text, 160)}"`,
      hint: `Record what holds: \`git memnyx ${supersedingArguments(dispute.by.kind, [id, dispute.by.id], "TEXT")}\`.`,
    }));
}
