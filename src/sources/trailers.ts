import { type CommitMessage, messagesBetween } from "../git/history/messages.js";
import { resolveCommit } from "../git/refs.js";
import { gitWithoutFetching } from "../git/run.js";
import { shortHash } from "../text/hash.js";
import { onceOnly } from "../text/once.js";
import { today } from "../text/time.js";
import { type FoundContents, noteName, readStored, store, writeNote } from "./found/stored.js";
import type { Reading } from "./reading/reading.js";

/** What `sources` calls it, and `sources.exclude` takes. */
export const TRAILERS = "commit trailers";
const HAS_RECORD = "^(Limit|Ruled-out|Warn|Record-Id):";
/** commitlore puts trailers here when a squash would lose them. */
const NOTES = "refs/notes/commitlore";

/** The commits with records that one head has. */
interface Seen {
  head: string;
  commits: CommitMessage[];
}

/** A summary of that, which is all that a read needs while the head stays. */
interface TrailerSummary {
  /** Empty if there are none. */
  version: string;
  expiries: string[];
}

/** commitlore's records in this branch's commit messages and notes. History is walked once, and then only where the head moves. */
export async function trailerMemory(reading: Reading): Promise<FoundContents> {
  const { scope, files, history } = reading;
  const { config, cache, env, here } = scope;
  const { head } = here;
  const { discover, exclude } = config.sources;
  if (!head || !discover || exclude.includes(TRAILERS)) return { entries: [] };
  const cut = shortHash([...history.cut()].join());
  const walk = onceOnly(() => commitsWithRecords(reading, head, cut));
  const state = `${head} ${cut} ${history.refStamp(NOTES)}`;
  let look = cache.readValue<TrailerSummary>(noteName(scope, "trailers"), state);
  if (!look) {
    const commits = await walk();
    if (!commits && files.mustStop()) return { entries: [] };
    const expiries = (commits ?? []).flatMap(
      ({ body, note }) => `${body}\n${note}`.match(/(?<=^Expires: *)[\d-]{10}/gm) ?? [],
    );
    const versions = commits?.map(({ id, note }) => id + note) ?? [];
    look = { version: versions.length > 0 ? shortHash(versions.join(), 32) : "", expiries };
    writeNote(scope, "trailers", look, state);
  }
  if (look.version === "") return { entries: [] };

  const day = today(env.now());
  const version = `${look.version} ${look.expiries.filter((expiry) => expiry < day).length}`;
  const known = readStored(scope, version);
  if (known) return known;
  const [{ declaredIds, recordsOf }, { placesOf }] = await Promise.all([
    import("./tools/commitlore.js"),
    import("./found/places.js"),
  ]);
  const commits = await walk();
  if (!commits) return { entries: [] };
  const declared = declaredIds(commits);
  const entries = commits.flatMap((commit) => {
    const origin = {
      path: `commit ${commit.id.slice(0, 10)}`,
      root: here.root,
      format: "foreign",
      reach: "history",
    } as const;
    return recordsOf(commit, day, declared).map((entry) => ({ ...entry, origin }));
  });
  return store(scope, version, { entries }, { entries: [], places: placesOf(entries, () => TRAILERS) });
}

/** git walks the history while the other sources are read. Undefined if it cannot tell. */
async function commitsWithRecords(
  { scope, files }: Reading,
  head: string,
  cut: string,
): Promise<CommitMessage[] | undefined> {
  const { cache, here, env } = scope;
  const git = gitWithoutFetching(here.root, env.variables);
  const notesTip = resolveCommit(git, NOTES);
  const key = `${cut} ${notesTip}`;
  const seen = cache.readValue<Seen>("trailers.json", key);
  if (seen?.head === head) return seen.commits;
  const since = (before?: string) =>
    messagesBetween(git, before, head, { pattern: HAS_RECORD, notesRef: notesTip && NOTES, timeoutMs: files.timeLeft });
  // The head that was seen last may have been pruned since.
  const moved = seen && (await since(seen.head));
  const walked = moved ?? (await since());
  if (!walked) return undefined;
  const commits = [...walked.gained, ...(moved ? seen.commits.filter(({ id }) => !walked.lost.has(id)) : [])];
  cache.writeValue("trailers.json", { head, commits }, key);
  return commits;
}
