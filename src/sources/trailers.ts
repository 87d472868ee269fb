import { type CommitMessage, messagesBetween } from "../git/history/messages.js";
import type { Git } from "../git/run.js";
import { shallowCommits } from "../git/shallow.js";
import type { Scope } from "../project/scope.js";
import { shortHash } from "../text/hash.js";
import { today } from "../text/time.js";
import { type FoundContents, noteName, readStored, store, writeNote } from "./found/stored.js";
import type { Reading } from "./reading/reading.js";

/** What `sources` calls it, and `sources.exclude` takes. */
export const TRAILERS = "commit trailers";
const HAS_RECORD = "^(Limit|Ruled-out|Warn|Record-Id):";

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

/** commitlore's records in this branch's commit messages. History is walked once, and then only where the head moves. */
export async function trailerMemory({ scope }: Reading): Promise<FoundContents> {
  const { repository, config, cache, env, here } = scope;
  const { discover, exclude } = config.sources;
  if (!repository?.head || !discover || exclude.includes(TRAILERS)) return { entries: [] };
  const { git, head } = repository;
  const cut = shortHash([...shallowCommits(repository.commonDir)].join());
  let walked: CommitMessage[] | undefined;
  function commits(): CommitMessage[] {
    walked ??= commitsWithRecords(scope, git, head, cut);
    return walked;
  }
  let look = cache.readValue<TrailerSummary>(noteName(scope, "trailers"), `${head} ${cut}`);
  if (!look) {
    const expiries = commits().flatMap(({ body }) => body.match(/(?<=^Expires: *)[\d-]{10}/gm) ?? []);
    look = {
      version:
        commits().length > 0
          ? shortHash(
              commits()
                .map(({ id }) => id)
                .join(),
              32,
            )
          : "",
      expiries,
    };
    writeNote(scope, "trailers", look, `${head} ${cut}`);
  }
  if (look.version === "") return { entries: [] };

  const day = today(env.now());
  const version = `${look.version} ${look.expiries.filter((expiry) => expiry < day).length}`;
  const known = readStored(scope, version);
  if (known) return known;
  const [{ recordsOf }, { placesOf }] = await Promise.all([
    import("./tools/commitlore.js"),
    import("./found/places.js"),
  ]);
  const entries = commits().flatMap((commit) => {
    const origin = {
      path: `commit ${commit.id.slice(0, 10)}`,
      root: here.root,
      format: "foreign",
      reach: "history",
    } as const;
    return recordsOf(commit, day).map((entry) => ({ ...entry, origin }));
  });
  return store(scope, version, { entries }, { entries: [], places: placesOf(entries, () => TRAILERS) });
}

function commitsWithRecords({ cache }: Scope, git: Git, head: string, cut: string): CommitMessage[] {
  const seen = cache.readValue<Seen>("trailers.json", cut);
  if (seen?.head === head) return seen.commits;
  // The head that was seen last may have been pruned since.
  const moved = seen && messagesBetween(git, seen.head, head, HAS_RECORD);
  const { gained = [], lost = new Set() } = moved ?? messagesBetween(git, undefined, head, HAS_RECORD) ?? {};
  const commits = [...gained, ...(moved ? seen.commits.filter(({ id }) => !lost.has(id)) : [])];
  cache.writeValue("trailers.json", { head, commits }, cut);
  return commits;
}
