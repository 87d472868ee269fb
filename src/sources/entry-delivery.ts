import type { Delivery } from "../delivery/judging/verdict.js";
import { blobIds } from "../git/objects.js";
import type { MemoryEntry } from "../search/source-contents.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { isHomeless, type Reading } from "./reading/reading.js";

/**
 * How far each entry has come, by id: the furthest branch tip whose copy of the file has it. It reads no history,
 * so it knows that a branch merged without an entry only once `status` or a hook has found that out.
 * An entry that git does not carry has no delivery.
 */
export async function deliveriesOf(reading: Reading, entries: readonly MemoryEntry[]): Promise<Map<string, Delivery>> {
  const { scope, files, records } = reading;
  const { git } = scope.repository;
  const carried = entries.filter(({ origin }) => ["here", "ahead", "unmerged"].includes(origin.reach));
  const recordOf = ({ origin }: MemoryEntry) => records.find(({ id }) => id === origin.session);
  if (scope.local) {
    return new Map(
      carried.map((known) => [known.entry.id, recordOf(known)?.state === "open" ? "uncommitted" : "landed"]),
    );
  }
  const stops = new Map(carried.map((known) => [known, stopsOf(reading, known)]));
  const blobs = blobIds(
    git,
    [...stops.values()].flat().map(({ name }) => name),
  );

  async function isIn(
    blob: string | undefined,
    { entry, origin: { path, format, content } }: MemoryEntry,
  ): Promise<boolean> {
    if (!blob || blob === content) return blob !== undefined;
    const [copy] = await files.parse([{ path, format, blob }], git);
    return copy?.entries.some(({ id }) => id === entry.id) ?? false;
  }

  const deliveries = new Map<string, Delivery>();
  for (const [known, ofEntry] of stops) {
    let reached: Delivery = "uncommitted";
    for (const { name, delivery } of ofEntry) {
      if (reached === "uncommitted" && (await isIn(blobs.get(name), known))) reached = delivery;
    }
    const record = recordOf(known);
    deliveries.set(known.entry.id, record && isStranded(reading, record, reached) ? "stranded" : reached);
  }
  files.save();
  return deliveries;
}

/** The copies to look in, the furthest first. */
function stopsOf(
  { scope, refs, worktrees, records }: Reading,
  { origin }: MemoryEntry,
): { name: string; delivery: Delivery }[] {
  const record = records.find(({ id }) => id === origin.session);
  const branch = origin.reach === "unmerged" ? origin.branch : scope.repository.branch;
  const names = [branch, record?.target, ...(record?.rescuedTo ?? [])];
  const carriers = refs.branches.filter(({ name }) => names.includes(name));
  const home = record ? worktrees.find(({ place }) => isAt(record, place))?.worktree : scope.repository;
  const tips: [Delivery, (string | undefined)[]][] = [
    ["landed", refs.defaultTips.map(({ tip }) => tip)],
    ["pushed", carriers.filter(({ remote }) => remote).map(({ tip }) => tip)],
    ["committed", [...carriers.map(({ tip }) => tip), home?.head, scope.repository.head]],
  ];
  return tips.flatMap(([delivery, commits]) =>
    commits.flatMap((commit) => (commit ? [{ name: `${commit}:${origin.path}`, delivery }] : [])),
  );
}

function isStranded(reading: Reading, record: SessionRecord, reached: Delivery): boolean {
  if (reached === "landed") return false;
  const hasMergedWithout = record.announced || record.pullRequest?.state === "merged";
  return hasMergedWithout || (reached === "uncommitted" && isHomeless(reading, record));
}
