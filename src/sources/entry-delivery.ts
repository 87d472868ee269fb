import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Delivery } from "../delivery/judging/verdict.js";
import { blobIds } from "../git/objects.js";
import type { Git } from "../git/run.js";
import { shallowCommits } from "../git/shallow.js";
import { listFiles } from "../git/trees.js";
import type { Layout } from "../model/layout.js";
import { repositoryScope } from "../project/open/repository.js";
import { isShared } from "../project/scope.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { CacheTable } from "../store/cache.js";
import { skipChange } from "../store/dry-run.js";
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
  const deliveries = await furthestCopies(reading, carried);
  for (const { id, origin } of entries) if (origin.remote) deliveries.set(id, "pushed");
  const isOpen = (id: string) => reading.records.some((record) => record.id === id && record.state === "open");
  const onTheirWay = carried.filter(({ id, origin: { session } }) => {
    // Where git carries nothing, the file is always as far as it will get, though its session may not be.
    return session && (isShared(reading.scope) ? deliveries.get(id) !== "landed" : isOpen(session));
  });
  const ofSessions = await sessionDeliveries(reading, [
    ...new Set(onTheirWay.flatMap(({ origin }) => origin.session ?? [])),
  ]);
  for (const { id, origin } of onTheirWay) {
    const delivery = ofSessions[origin.session ?? ""];
    if (delivery) deliveries.set(id, delivery);
  }
  return deliveries;
}

/** By the furthest branch tip whose copy of the entry's file has it. */
async function furthestCopies(
  { scope, refs, files }: Reading,
  entries: readonly MemoryEntry[],
): Promise<Map<string, Delivery>> {
  const { carrier } = scope.store;
  if (!carrier) return new Map(entries.map((entry) => [entry.id, "landed"]));
  const pushed = refs.branches.filter(({ name, remote }) => remote && name === carrier.branch);
  const stops = [
    ...refs.defaultTips.map(({ tip }) => [tip, "landed"] as const),
    ...pushed.map(({ tip }) => [tip, "pushed"] as const),
    ...(carrier.head ? [[carrier.head, "committed"] as const] : []),
  ];
  const paths = new Set(entries.map(({ origin }) => origin.path));
  const blobs = blobsAt(carrier.git, new Set(stops.map(([tip]) => tip)), [...paths], scope.layout);
  async function deliveryOf({ id, origin: { path, format, content } }: MemoryEntry): Promise<Delivery> {
    for (const [tip, delivery] of stops) {
      const blob = blobs.get(`${tip}:${path}`);
      if (blob && blob === content) return delivery;
      const [copy] = blob ? await files.parse([{ path, format, blob }], carrier?.git) : [];
      if (copy?.entries.some((entry) => entry.id === id)) return delivery;
    }
    return "uncommitted";
  }
  const deliveries = new Map<string, Delivery>();
  for (const entry of entries) deliveries.set(entry.id, await deliveryOf(entry));
  files.save();
  return deliveries;
}

/** git reads the whole memory folder for each path that it is asked about. For more than these, one listing is quicker. */
const FEW_PATHS = 100;

/** The blob of each of these paths at each of these tips, by `tip:path`. */
function blobsAt(git: Git, tips: ReadonlySet<string>, paths: readonly string[], layout: Layout): Map<string, string> {
  const isListed = paths.length > FEW_PATHS;
  const asked = isListed ? paths.filter((path) => !layout.contains(path)) : paths;
  const blobs = blobIds(
    git,
    [...tips].flatMap((tip) => asked.map((path) => `${tip}:${path}`)),
  );
  for (const tip of isListed ? tips : [])
    for (const [path, blob] of listFiles(git, tip, layout.dir)) blobs.set(`${tip}:${path}`, blob);
  return blobs;
}

/** Judging reads history and takes longer than a whole search, so its answers are kept until what they rest on changes. */
async function sessionDeliveries(
  { scope, refs, worktrees }: Reading,
  ids: string[],
): Promise<Record<string, Delivery>> {
  if (ids.length === 0) return {};
  const { journal, repository, layout, cache } = scope;
  const hasFile = (id: string) => worktrees.map(({ worktree }) => existsSync(join(worktree.root, layout.session(id))));
  const history = [refs, worktrees, repository && [...shallowCommits(repository.commonDir)]];
  const key = shortHash(
    JSON.stringify([history, journal.live(), ids.filter((id) => !journal.has(id)), ids.map(hasFile), ids]),
  );
  const table = new CacheTable<Record<string, Delivery>>(cache, "deliveries");
  const known = table.get(key);
  if (known) return known;
  const { transportOf } = await import("../delivery/transport.js");
  // As a dry run, it waits for no lock and records nothing.
  const preview = repository ? repositoryScope({ ...scope, repository }, skipChange) : scope;
  const only = ids.every((id) => journal.has(id)) ? ({ id }: SessionRecord) => ids.includes(id) : undefined;
  const all = ids.some((id) => journal.get(id)?.closedAs);
  const { sessions } = await transportOf(preview).deliveries(preview, { only, all });
  const judged = sessions.filter(({ id }) => ids.includes(id)).toReversed();
  const deliveries = Object.fromEntries(judged.map(({ id, delivery }) => [id, delivery]));
  table.set(key, deliveries);
  table.save();
  return deliveries;
}
