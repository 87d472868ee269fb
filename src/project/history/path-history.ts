import type { Env } from "../../env.js";
import { isWithin, literal } from "../../git/pathspecs.js";
import type { Repository } from "../../git/repository.js";
import { fields, type Git, gitWithoutFetching } from "../../git/run.js";
import { shallowCommits } from "../../git/shallow.js";
import { type Cache, CacheTable } from "../../store/cache.js";
import { shortHash } from "../../text/hash.js";

/** After more commits than this, it is quicker to ask again than to find out whether an answer still stands. */
const MOST_COMMITS_BETWEEN = 300;
const NAMES_ONLY = ["--format=", "--name-only", "-z", "--no-renames", "--no-notes", "--no-relative", "--no-color"];

/** That of a work tree's head. It fetches nothing in a partial clone. Undefined before the first commit. */
export function pathHistoryOf(
  { root, commonDir, head }: Repository,
  env: Env,
  cache: Cache | undefined,
): PathHistory | undefined {
  return head ? new PathHistory(gitWithoutFetching(root, env.variables), commonDir, head, cache) : undefined;
}

/** Questions about the history of paths. An answer is kept until a commit touches its path. */
export class PathHistory {
  readonly git: Git;
  readonly head: string;
  readonly #commonDir: string;
  readonly #cache: Cache | undefined;
  #answers: CacheTable<{ tip: string; value: unknown }> | undefined;
  #cut: Set<string> | undefined;
  readonly #touched = new Map<string, string[] | undefined>();

  constructor(git: Git, commonDir: string, head: string, cache?: Cache) {
    this.git = git;
    this.head = head;
    this.#commonDir = commonDir;
    this.#cache = cache;
  }

  /** The commits at which a shallow clone's history ends. Each seems to add every file that it has. */
  get cut(): Set<string> {
    this.#cut ??= shallowCommits(this.#commonDir);
    return this.#cut;
  }

  /** `question` must name all that `ask` depends on, the commits that touch `path` aside. */
  about<T>(path: string, question: string, ask: () => T, tip = this.head): T {
    return this.updated<T>(`${question} ${path}`, tip, (known, touched) =>
      known && touched && !touched.some((one) => isWithin(one, path)) ? known.value : ask(),
    );
  }

  /** An answer for one commit, which `update` may work out from that for another and the paths touched between them. */
  updated<T>(question: string, tip: string, update: (known?: { value: T }, touched?: string[]) => T): T {
    this.#answers ??= new CacheTable(this.#cache, "code-history");
    const key = shortHash([question, ...this.cut].join(" "), 20);
    const known = this.#answers.get(key) as { tip: string; value: T } | undefined;
    if (known?.tip === tip) return known.value;
    const value = update(known, known && this.#touchedBetween(known.tip, tip));
    this.#answers.set(key, { tip, value });
    return value;
  }

  /** The latest commit that touches a path, among those that `options` select. With a count, one on each line. */
  latest(path: string, options: readonly string[] = []): string | undefined {
    return (
      this.git.ask(["log", "-1", "--format=%H", "-s", "--no-notes", ...options, this.head, "--", literal(path)]) ||
      undefined
    );
  }

  save(): void {
    this.#answers?.save();
  }

  #touchedBetween(one: string, other: string): string[] | undefined {
    const range = `${one}...${other}`;
    if (!this.#touched.has(range)) {
      const isNear = Number(this.git.ask(["rev-list", "--count", range, "--"])) <= MOST_COMMITS_BETWEEN;
      const names = isNear ? this.git.ask(["log", ...NAMES_ONLY, "--diff-merges=combined", range, "--"]) : undefined;
      this.#touched.set(range, names === undefined ? undefined : fields(names, "\0"));
    }
    return this.#touched.get(range);
  }
}
