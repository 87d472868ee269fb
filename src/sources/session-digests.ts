import { isAncestor } from "../git/history/commits.js";
import { readBlobs } from "../git/objects.js";
import { requireHead } from "../git/repository.js";
import { fields } from "../git/run.js";
import { filesBeyond } from "../git/trees.js";
import { type Citation, citationsOf } from "../model/entry/citations.js";
import type { Digest } from "../model/session/digest.js";
import type { RepositoryScope } from "../project/scope.js";
import { CacheTable } from "../store/cache.js";
import { shortHash } from "../text/hash.js";

/** What `why` needs of a session. */
export interface KnownSession {
  digest: Digest;
  work: string[];
  /** By entry id. */
  citations: Record<string, Citation[]>;
  supersedes: Record<string, string[]>;
}

/**
 * The sessions that could be behind a commit: those of HEAD and of the journal, and for a commit outside HEAD, those of
 * the branches that have it. The catalog says which of the thousands that have landed are worth reading.
 */
export class SessionDigests {
  readonly #scope: RepositoryScope;
  readonly #known = new Map<string, KnownSession | undefined>();
  readonly #parsed: CacheTable<KnownSession | null>;

  constructor(scope: RepositoryScope) {
    this.#scope = scope;
    this.#parsed = new CacheTable(scope.cache, "session-digests");
  }

  /** Reads these sessions, and all that the catalog of landed memory may not have. */
  async load(wanted: readonly string[], commit: string | null): Promise<void> {
    const { repository, layout, store } = this.#scope;
    const texts = new Map(store.committed.recordsBeyondCommits().map(({ id, text }) => [id, text]));
    const head = requireHead(repository);
    const { beyond, isLanded } = filesBeyondHead(this.#scope, head, commit);
    const ids = new Set([
      ...wanted,
      ...texts.keys(),
      ...[...beyond.keys()].flatMap((path) => layout.sessionAt(path) ?? []),
    ]);
    const namesOf = (id: string) => {
      const names = [`${head}:${layout.session(id)}`, ...[beyond.get(layout.session(id)) ?? []].flat()];
      return isLanded ? names.reverse() : names;
    };
    const committed = readBlobs(repository.git, [...ids].flatMap(namesOf));
    for (const id of ids) {
      // What is committed counts above the journal, which does not see a reviewer's edits.
      const text =
        namesOf(id)
          .map((name) => committed.get(name))
          .find((one) => one !== undefined) ?? texts.get(id);
      this.#known.set(id, text === undefined ? undefined : await this.#read(id, text));
    }
    this.#parsed.save();
  }

  get(id: string): KnownSession | undefined {
    return this.#known.get(id);
  }

  /** The ids of the loaded sessions that pass a test, the newest first. */
  where(test: (session: KnownSession) => unknown): string[] {
    return [...this.#known]
      .flatMap(([id, session]) => (session && test(session) ? id : []))
      .sort()
      .reverse();
  }

  /** The id of a loaded entry that supersedes this one. */
  successorOf(entry: string): string | undefined {
    for (const session of this.#known.values()) {
      const [id] = Object.entries(session?.supersedes ?? {}).find(([, old]) => old.includes(entry)) ?? [];
      if (id && session?.digest.state !== "abandoned") return id;
    }
    return undefined;
  }

  async #read(id: string, text: string): Promise<KnownSession | undefined> {
    const { layout, config } = this.#scope;
    const key = shortHash([id, text, config.secrets.allow].join("\n"), 20);
    if (this.#parsed.get(key) === undefined) {
      const [{ parseCopy }, { digestOf }] = await Promise.all([
        import("../model/session/session.js"),
        import("../model/session/digest.js"),
      ]);
      const session = parseCopy(text, id, layout.session(id));
      this.#parsed.set(
        key,
        session
          ? {
              digest: await digestOf(session, config.secrets.allow),
              work: session.marker.work ?? [],
              citations: Object.fromEntries(session.entries.map((entry) => [entry.id, citationsOf(entry)])),
              supersedes: Object.fromEntries(session.entries.map((entry) => [entry.id, entry.supersedes])),
            }
          : null,
      );
    }
    return this.#parsed.get(key) ?? undefined;
  }
}

/** The memory files, path to blob, that the branches with a commit have beyond HEAD. */
function filesBeyondHead({ repository: { git }, layout, store }: RepositoryScope, head: string, commit: string | null) {
  if (commit === null || isAncestor(git, commit, head)) return { beyond: new Map<string, string>(), isLanded: false };
  const holders = fields(
    git.run(["for-each-ref", "--format=%(objectname)", "--contains", commit, "refs/heads", "refs/remotes"]),
  );
  // Once the default branch has the commit, another branch's copy may be one that was since removed there.
  const landed = store.refs().defaultTips.find(({ tip }) => holders.includes(tip));
  const tips = landed ? [landed.tip] : holders.length > 0 ? holders : [commit];
  const beyond = [...filesBeyond(git, head, tips, layout.dir).values()].flatMap((files) => [...files]);
  return { beyond: new Map(beyond), isLanded: landed !== undefined };
}
