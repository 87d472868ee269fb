import { addsTo } from "../model/entry/amendment.js";
import { ENTRY_ID_DIGITS, type Entry, type Kind } from "../model/entry/entry.js";
import { entryDigest, restates } from "../model/entry/entry-digest.js";
import type { Session } from "../model/session/session.js";
import { addEntries } from "../model/session/session-edits.js";
import type { Locked, Scope } from "../project/scope.js";
import { type MemoryEntry, sourceOf } from "../search/catalog/source-contents.js";
import { Memory } from "../search/memory.js";
import { type OpenedSession, saveCurrent } from "../sessions/current.js";
import { addPrivateEntry } from "../sessions/private.js";
import { delayWarnings } from "../sessions/save.js";
import { deliveriesOf } from "../sources/entry-delivery.js";
import { ownMemory } from "../sources/own/own.js";
import { beginReading } from "../sources/reading/reading.js";
import { quoted } from "../text/display.js";
import { timestamp } from "../text/time.js";
import { keepCitedVersions } from "./drafts.js";
import { baselineOf, shownCitations } from "./following/follow.js";
import { storedBaselines, withJudge } from "./verdicts.js";

/** What `confirm` did for one entry. */
export interface ConfirmedEntry {
  id: string;
  kind: Kind;
  text: string;
}

/**
 * Records in a session that these entries hold for the code as it is now. Each confirmation is a breadcrumb, so it
 * travels and is folded like any entry. It does not repeat the entry's words, which `forget` would then have to find.
 */
export async function recordConfirmations(
  scope: Locked,
  current: OpenedSession,
  entries: readonly MemoryEntry[],
  reading = beginReading(scope),
): Promise<{ session: Session; warnings: string[] }> {
  const { env } = scope;
  const shared: Entry[] = [];
  const warnings = scope.journal.warnings();
  await withJudge(reading, async (judge) => {
    // The session's own entries get their baselines when it is finalized.
    for (const entry of entries.filter((one) => sourceOf(one) !== current.session.id)) {
      const followed = await judge.renew(entry);
      const baseline = baselineOf(followed, { dismissing: true });
      keepCitedVersions(scope.cache, followed);
      for (const { ref } of shownCitations(followed, storedBaselines(entry)).filter(({ state }) => state === "gone"))
        warnings.push(
          `${quoted(ref)} is gone, so ${entry.id} no longer rests on it. Supersede the entry if its words name it.`,
        );
      const confirmation: Entry = {
        id: env.randomHex(ENTRY_ID_DIGITS),
        kind: "breadcrumb",
        text: `Confirmed that ${entry.kind} ${entry.id} still holds`,
        evidence: [],
        at: timestamp(env.now()),
        supersedes: [],
        buildsOn: [],
        confirms: [entry.id],
        baseline,
      };
      const isRepeat = (other: Entry) =>
        other.confirms?.includes(entry.id) && String(other.baseline ?? "") === String(baseline);
      if (entry.origin.reach === "private") addPrivateEntry(scope, current, confirmation);
      else if (!current.session.entries.some(isRepeat)) shared.push(confirmation);
    }
  });
  if (shared.length === 0) return { session: current.session, warnings };
  const { record, session } = saveCurrent(scope, {
    record: current.record,
    session: addEntries(current.session, shared),
  });
  return { session, warnings: [...warnings, ...delayWarnings(scope, record)] };
}

/** The landed entry that a new one repeats, if any, and the digests of all entries. */
export async function findLandedTwin(
  scope: Scope,
  entry: Entry,
): Promise<{ twin?: MemoryEntry | undefined; allDigests: string }> {
  const reading = beginReading(scope);
  const memory = new Memory(await ownMemory(reading, scope.journal.forgotten()));
  const twins = memory
    .withDigest(entryDigest(entry))
    .filter((twin) => restates(entry, twin) && (!entry.decay || entry.decay === twin.decay));
  const deliveries = twins.length > 0 ? await deliveriesOf(reading, twins) : undefined;
  const landed = twins.filter(({ id }) => deliveries?.get(id) === "landed");
  return { twin: landed.find((twin) => !addsTo(twin, entry)) ?? landed[0], allDigests: memory.digests };
}
