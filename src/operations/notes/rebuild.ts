import { memoryCommits, patchesOf, sessionsDeliveredBy } from "../../delivery/notes/links.js";
import type { Env } from "../../env.js";
import { addToNotes, type NoteLines, notesTip, readNotes } from "../../git/history/notes.js";
import { requireHead } from "../../git/repository.js";
import { fields } from "../../git/run.js";
import { isShallow } from "../../git/shallow.js";
import { anyHoldsSecret } from "../../model/secrets.js";
import { commitSubject } from "../../model/session/commit-message.js";
import { noteLine, readNote } from "../../model/session/note.js";
import { parseCopy, type Session } from "../../model/session/session.js";
import { openRepositoryScope } from "../../project/open/repository.js";
import type { WriteOptions } from "../../project/options.js";
import { type RepositoryScope, requireShared } from "../../project/scope.js";
import { sessionFilesAt } from "../../project/session-files.js";

export interface RebuildNotesResult {
  /** The sessions that a commit was newly linked to. */
  sessions: string[];
  /** How many commits that were. */
  commits: number;
  warnings: string[];
}

interface Link {
  commit: string;
  session: Session;
}

/** How many other commits may stand among a session's work and the commit of its file. */
const OTHER_COMMITS = 50;

/** Derives the notes of the checked-out branch from its session files. It only adds, and a second run adds nothing. */
export async function rebuildNotes(env: Env, options: WriteOptions = {}): Promise<RebuildNotesResult> {
  const scope = await openRepositoryScope(env, options);
  requireShared(scope, "it has no notes", "`git memnyx why PATH` shows the entries that cite a file.");
  const { git } = scope.repository;
  const head = requireHead(scope.repository);
  const deliveries = deliveriesIn(scope, head);
  const links = unnoted(scope, [...deliveries, ...workBefore(scope, head, deliveries)]);

  // A note cannot be taken back once it is shared.
  const allowed = scope.config.secrets.allow;
  const goals = links.map(({ session }) => session.goal ?? "");
  const mayLeak = await anyHoldsSecret(goals, allowed);
  const additions: NoteLines = new Map();
  for (const { commit, session } of links) {
    const leaks = mayLeak && (await anyHoldsSecret([session.goal ?? ""], allowed));
    const line = noteLine(leaks ? { ...session, goal: undefined } : session);
    additions.set(commit, [...(additions.get(commit) ?? []), line]);
  }
  scope.apply(() => addToNotes(git, additions, commitSubject("rebuild notes from the session files")));

  return {
    sessions: [...new Set(links.map(({ session }) => session.id))].sort(),
    commits: additions.size,
    warnings: isShallow(scope.repository)
      ? ["This clone is shallow, so older commits were left out. Run `git fetch --unshallow`."]
      : [],
  };
}

/** The commits that delivered a session which `head` still has, and whose note does not say so yet. */
function deliveriesIn(scope: RepositoryScope, head: string): Link[] {
  const delivered = memoryCommits(scope, [head]).flatMap((commit) =>
    sessionsDeliveredBy(scope, commit).map((id) => ({ commit: commit.id, session: { id } })),
  );
  const pending = unnoted(scope, delivered);
  const files = pending.length > 0 ? sessionFilesAt(scope, head) : undefined;
  return pending.flatMap(({ commit, session: { id } }) => {
    const session = parseCopy(files?.get(id)?.toString(), id, scope.layout.session(id));
    return session && session.marker.state !== "abandoned" ? [{ commit, session }] : [];
  });
}

function unnoted<T extends { commit: string; session: { id: string } }>(
  { repository }: RepositoryScope,
  links: T[],
): T[] {
  const commits = links.map(({ commit }) => commit);
  const notes = readNotes(repository.git, notesTip(repository.git), commits);
  return links.filter(({ commit, session }) => !readNote(notes.get(commit)?.text).some(({ id }) => id === session.id));
}

/** After a merge or a rebase, a session's work stands shortly before the commit of its file. A squash holds both. */
function workBefore(scope: RepositoryScope, head: string, deliveries: readonly Link[]): Link[] {
  const withWork = deliveries.filter(({ session }) => session.marker.work?.length);
  const squashes = patchesOf(scope, withWork);
  const separate = withWork.filter(({ commit }) => !squashes.has(commit));
  if (separate.length === 0) return [];

  const rows = fields(scope.repository.git.run(["rev-list", "--parents", head, "--"])).map((row) => row.split(" "));
  const firstParents = new Map(rows.map(([commit, parent]) => [commit, parent]));
  const candidates = separate.flatMap(({ commit, session }) => {
    const earlier: Link[] = [];
    const reach = (session.marker.work?.length ?? 0) + OTHER_COMMITS;
    for (let at = firstParents.get(commit); at && earlier.length < reach; at = firstParents.get(at)) {
      earlier.push({ commit: at, session });
    }
    return earlier;
  });
  const patches = patchesOf(scope, candidates);
  return candidates.filter(({ commit, session }) => session.marker.work?.includes(patches.get(commit) ?? ""));
}
