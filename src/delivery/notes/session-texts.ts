import { isAncestor } from "../../git/history/commits.js";
import { readBlobs } from "../../git/objects.js";
import { requireHead } from "../../git/repository.js";
import { fields } from "../../git/run.js";
import { filesBeyond, listFiles } from "../../git/trees.js";
import { parseCopy, type Session } from "../../model/session/session.js";
import { isShared, type RepositoryScope } from "../../project/scope.js";

/** Every session that could be behind a commit. Thousands are searched as text, and only the matches are parsed. */
export class SessionTexts {
  readonly #scope: RepositoryScope;
  readonly #texts = new Map<string, string>();
  readonly #parsed = new Map<string, Session | undefined>();
  readonly #byWord = new Map<string, string[]>();

  /** Those of HEAD and of the journal, and for a commit outside HEAD, those of the branches that have it. */
  constructor(scope: RepositoryScope, commit: string | null) {
    this.#scope = scope;
    const { repository, layout, journal } = scope;
    // Where no commit holds the closed sessions, the journal does.
    for (const { id, text } of [...journal.live(), ...(isShared(scope) ? [] : journal.closed())])
      this.#texts.set(id, text);
    // What is committed counts above the journal, which does not see a reviewer's edits.
    const files = committedFiles(scope, commit);
    const sessions = [...files].filter(([path]) => layout.sessionAt(path));
    const blobs = readBlobs(
      repository.git,
      sessions.map(([, blob]) => blob),
    );
    for (const [path, blob] of sessions) this.#texts.set(layout.sessionAt(path) ?? "", blobs.get(blob) ?? "");

    for (const [id, text] of this.#texts) {
      const links = text.match(/^work:[^:]*|supersedes=\S+/gm)?.join(" ") ?? "";
      for (const word of new Set(links.match(/\b[0-9a-f]{10,}\b/g))) {
        this.#byWord.set(word, [...(this.#byWord.get(word) ?? []), id]);
      }
    }
  }

  session(id: string): Session | undefined {
    if (!this.#parsed.has(id)) this.#parsed.set(id, parseCopy(this.#texts.get(id), id, this.#scope.layout.session(id)));
    return this.#parsed.get(id);
  }

  /** Newest first. */
  holding(words: string): string[] {
    const ids = [...this.#texts].filter(([, text]) => words !== "" && text.includes(words)).map(([id]) => id);
    return ids.sort().reverse();
  }

  /** The sessions whose work has this patch id. */
  claiming(patch: string | undefined): string[] {
    if (patch === undefined) return [];
    return (this.#byWord.get(patch) ?? []).filter((id) => this.session(id)?.marker.work?.includes(patch));
  }

  /** The id of an entry that supersedes this one. */
  successorOf(entry: string): string | undefined {
    const sessions = (this.#byWord.get(entry) ?? []).flatMap((id) => this.session(id) ?? []);
    const entries = sessions.filter(({ marker }) => marker.state !== "abandoned").flatMap(({ entries }) => entries);
    return entries.find(({ supersedes }) => supersedes.includes(entry))?.id;
  }
}

function committedFiles(scope: RepositoryScope, commit: string | null): Map<string, string> {
  const { repository, layout } = scope;
  const { git } = repository;
  const head = requireHead(repository);
  const files = listFiles(git, head, layout.dir);
  if (commit === null || isAncestor(git, commit, head)) return files;
  const list = ["for-each-ref", "--format=%(objectname)", "--contains", commit, "refs/heads", "refs/remotes"];
  const holders = fields(git.run(list));
  // Once the default branch has the commit, another branch's copy may be one that was since removed there.
  const landed = scope.store.refs().defaultTips.find(({ tip }) => holders.includes(tip));
  const tips = landed ? [landed.tip] : holders.length > 0 ? holders : [commit];
  const beyond = [...filesBeyond(git, head, tips, layout.dir).values()].flatMap((more) => [...more]);
  return new Map(landed ? [...files, ...beyond] : [...beyond, ...files]);
}
