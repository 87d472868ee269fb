import type { Env } from "../env.js";
import { daysSince, isOld } from "../model/entry/decay.js";
import type { MemoryEntry } from "../search/source-contents.js";
import { goneCitations, isExempt } from "./citation-state.js";
import { codeInWorkTree } from "./code.js";

/** For those of the entries that may no longer hold, by id: the reason to doubt them. */
export function doubtsAbout(env: Env, entries: readonly MemoryEntry[]): Map<string, string> {
  const now = env.now().getTime();
  const doubts = new Map<string, string>();
  for (const entry of entries) {
    if (isOld(entry, now)) doubts.set(entry.id, `${Math.floor(daysSince(entry.time ?? now, now))} days old`);
  }
  // The files that another branch's entry cites may be on that branch alone.
  const checked = entries.filter(
    (entry) => !isExempt(entry) && !["unmerged", "ahead", "hosted"].includes(entry.origin.reach),
  );
  for (const root of new Set(checked.map(({ origin }) => origin.root))) {
    const cited = checked
      .filter(({ origin }) => origin.root === root)
      .flatMap(({ id, citations, origin }) => citations.map((one) => ({ ...one, from: origin.path, id })));
    for (const { id, ref } of goneCitations(codeInWorkTree({ env, root }), cited).reverse())
      doubts.set(id, `${ref} is gone`);
  }
  return doubts;
}
