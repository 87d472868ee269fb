import { withProgress } from "../env.js";
import { readObjects } from "../git/objects.js";
import { findSecrets } from "../model/secrets.js";
import { parseSession, type Session } from "../model/session/session.js";
import { type FoldPlan, planFold } from "../model/shared/fold-plan.js";
import type { RepositoryScope, Scope } from "../project/scope.js";
import { memoryFile, sessionFilesAt } from "../project/session-files.js";
import { sessionIdsHere } from "../sessions/find.js";
import { describeProblem, problemsOf } from "../sessions/notice.js";
import { decodeText, readText } from "../store/files.js";
import { isGivenUp } from "../store/journal.js";
import { shellWord } from "../text/shell.js";

/** The memory files as a commit has them, or as they are on disk. */
export interface MemoryFiles {
  sessionIds(): string[];
  read(path: string): string | undefined;
}

export function filesOnDisk(scope: Scope): MemoryFiles {
  return { sessionIds: () => sessionIdsHere(scope), read: (path) => readText(memoryFile(scope, path)) };
}

export function filesInCommit(scope: RepositoryScope, commit: string): MemoryFiles {
  const contents = new Map<string, Buffer | undefined>();
  return {
    sessionIds() {
      const sessions = sessionFilesAt(scope, commit);
      for (const [id, bytes] of sessions) contents.set(scope.layout.session(id), bytes);
      return [...sessions.keys()];
    },
    read(path) {
      const name = `${commit}:${path}`;
      if (!contents.has(path)) contents.set(path, readObjects(scope.repository.git, [name]).get(name)?.bytes);
      const bytes = contents.get(path);
      return bytes && decodeText(bytes, path);
    },
  };
}

/** The sessions that are ready and have something new to fold, less those that cannot be read or hold a secret. */
export async function foldableSessions(
  scope: Scope,
  files: MemoryFiles,
  isReady: (session: Session) => boolean,
): Promise<{ sessions: Session[]; warnings: string[] }> {
  const all: Session[] = [];
  const warnings: string[] = [];
  for (const id of withProgress(files.sessionIds(), "reading sessions", scope.env.progress)) {
    const path = scope.layout.session(id);
    const problems = await problemsOf(id, () => {
      const text = files.read(path);
      if (text !== undefined) all.push(parseSession(text, id, path));
    });
    warnings.push(...problems.map((problem) => `Not folded: ${describeProblem(problem)}`));
  }
  const ready = all.filter(isReady);
  const pending = new Set(planFoldInto(scope, files, ready).sessions);
  const sessions: Session[] = [];
  for (const session of ready.filter(({ id }) => pending.has(id))) {
    const [secret] = await findSecrets(session.text, scope.config.secrets.allow);
    const place = `${session.path}:${secret?.line}`;
    // A stacked branch can land a session that its own branch had removed.
    if (session.marker.state !== "abandoned" && isGivenUp(scope.journal.get(session.id))) {
      warnings.push(
        `Not folded: ${session.id} was given up in this clone. Remove it with \`git rm ${shellWord(session.path)}\`.`,
      );
    } else if (secret)
      warnings.push(`Not folded: ${place} holds what looks like a secret (${secret.rule}). Remove it first.`);
    else sessions.push(session);
  }
  return { sessions, warnings };
}

export function planFoldInto(
  { layout, journal }: Scope,
  { read }: MemoryFiles,
  sessions: readonly Session[],
): FoldPlan {
  return planFold({ layout, sessions, read, forgotten: journal.forgotten() });
}

export function foldResult({ files, ...counts }: FoldPlan, branch?: string, commit?: string): FoldResult {
  return { ...counts, files: [...files.keys()], branch: branch ?? null, commit: commit ?? null, warnings: [] };
}

export interface FoldResult {
  /** The sessions that had something new to fold. */
  sessions: string[];
  promoted: number;
  /** Durable entries that shared memory had already, in the same words. */
  duplicates: number;
  breadcrumbs: number;
  /** Entries that were taken out of shared memory, because their session no longer has them. */
  removed: number;
  files: string[];
  branch: string | null;
  commit: string | null;
  warnings: string[];
}
