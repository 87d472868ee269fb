import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Delivery } from "../delivery/judging/verdict.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { CacheTable } from "../store/cache.js";
import type { SessionRecord } from "../store/journal.js";
import { shortHash } from "../text/hash.js";
import type { Reading } from "./reading/reading.js";

/**
 * How far each entry has come, by id. One that has landed needs no more than a look at the default branch. Any other
 * of a session has that session's delivery, as `status` judges it. An entry that git does not carry has none.
 */
export async function deliveriesOf(reading: Reading, entries: readonly MemoryEntry[]): Promise<Map<string, Delivery>> {
  const carried = entries.filter(
    ({ origin }) => !origin.remote && ["here", "ahead", "unmerged"].includes(origin.reach),
  );
  const { scope, refs, files } = reading;
  const look = await scope.store.committed.firstLook(carried, refs, async (blob, { id, origin }) => {
    if (blob === origin.content) return true;
    const [copy] = await files.parse([{ path: origin.path, format: origin.format, blob }]);
    return copy?.entries.some((entry) => entry.id === id) ?? false;
  });
  files.save();
  const { onTheirWay } = look;
  const deliveries = new Map<string, Delivery>(look.deliveries);
  for (const { id, origin } of entries) if (origin.remote) deliveries.set(id, "pushed");
  const ofSessions = await sessionDeliveries(reading, [
    ...new Set(onTheirWay.flatMap(({ origin }) => origin.session ?? [])),
  ]);
  for (const { id, origin } of onTheirWay) {
    const delivery = ofSessions[origin.session ?? ""];
    if (delivery) deliveries.set(id, delivery);
  }
  return deliveries;
}

/** Judging reads history and takes longer than a whole search, so its answers are kept until what they rest on changes. */
async function sessionDeliveries(
  { scope, refs, worktrees, history }: Reading,
  ids: string[],
): Promise<Record<string, Delivery>> {
  if (ids.length === 0) return {};
  const { journal, layout, cache } = scope;
  const hasFile = (id: string) => worktrees.map(({ worktree }) => existsSync(join(worktree.root, layout.session(id))));
  const inGit = [refs, worktrees, [...history.cut()]];
  const key = shortHash(
    JSON.stringify([inGit, journal.live(), ids.filter((id) => !journal.has(id)), ids.map(hasFile), ids]),
  );
  const table = new CacheTable<Record<string, Delivery>>(cache, "deliveries");
  const known = table.get(key);
  if (known) return known;
  const { transportOf } = await import("../delivery/transport.js");
  const preview = scope.asDryRun();
  const only = ids.every((id) => journal.has(id)) ? ({ id }: SessionRecord) => ids.includes(id) : undefined;
  const all = ids.some((id) => journal.get(id)?.closedAs);
  const { sessions } = await transportOf(preview).deliveries(preview, { only, all });
  const judged = sessions.filter(({ id }) => ids.includes(id)).toReversed();
  const deliveries = Object.fromEntries(judged.map(({ id, delivery }) => [id, delivery]));
  table.set(key, deliveries);
  table.save();
  return deliveries;
}
