import { withProgress } from "../env.js";
import { listFiles } from "../git/history.js";
import { readObjects } from "../git/objects.js";
import { findSecrets } from "../model/secrets.js";
import { parseSession, type Session } from "../model/session/session.js";
import { type FoldPlan, planFold } from "../model/shared/fold-plan.js";
import { memoryFile, type Scope } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { sessionIdsHere } from "../sessions/find.js";
import { describeProblem, problemsOf } from "../sessions/notice.js";
import { decodeText, readText } from "../store/files.js";

/** The sessions that have something new to fold, less those that cannot be read or hold a secret. */
export async function foldableSessions(
  scope: Scope,
  commit: string | undefined,
): Promise<{ sessions: Session[]; warnings: string[] }> {
  const { layout, journal, repository, config } = scope;
  const blobs = new Map(
    [...(commit ? listFiles(repository.git, commit, layout.dir) : [])].map(([path, blob]) => [
      layout.sessionAt(path),
      blob,
    ]),
  );
  const objects = readObjects(
    repository.git,
    [...blobs].flatMap(([id, blob]) => (id ? [blob] : [])),
  );
  const ids = commit ? [...blobs.keys()].filter((id) => id !== undefined) : sessionIdsHere(scope);
  const stillOpen = new Set(
    journal.live().flatMap(({ id, state, branch }) => (state === "open" && branch === repository.branch ? [id] : [])),
  );

  const all: Session[] = [];
  const warnings: string[] = [];
  for (const id of withProgress(ids, "reading sessions", scope.env.progress)) {
    const problems = await problemsOf(id, () => {
      const bytes = objects.get(blobs.get(id) ?? "")?.bytes;
      const text = bytes ? decodeText(bytes, layout.session(id)) : commit ? undefined : readSessionFile(scope, id);
      if (text !== undefined) all.push(parseSession(text, id, layout.session(id)));
    });
    warnings.push(...problems.map((problem) => `Not folded: ${describeProblem(problem)}`));
  }
  // In a folder, the tool that closed a session has folded it in its own way.
  const ours = all.filter(({ marker }) => !layout.inFolder || marker.finalized_at);
  const ready = ours.filter(
    ({ id, marker }) => marker.state === "finalized" || (marker.state === "open" && commit && !stillOpen.has(id)),
  );
  const pending = new Set(planAt(scope, ready, commit).sessions);
  const sessions: Session[] = [];
  for (const session of ready.filter(({ id }) => pending.has(id))) {
    const [secret] = await findSecrets(session.text, config.secrets.allow);
    if (secret)
      warnings.push(
        `Not folded: ${session.path}:${secret.line} holds what looks like a secret (${secret.rule}). Remove it first.`,
      );
    else sessions.push(session);
  }
  return { sessions, warnings };
}

/** The fold of these sessions into shared memory as a commit has it, or as the files do where nothing is committed. */
export function planAt(scope: Scope, sessions: readonly Session[], commit: string | undefined): FoldPlan {
  const { layout, journal, repository } = scope;
  const known = new Map<string, string | undefined>();
  const read = (path: string) => {
    if (!commit) return readText(memoryFile(scope, path));
    if (!known.has(path)) {
      const bytes = readObjects(repository.git, [`${commit}:${path}`]).get(`${commit}:${path}`)?.bytes;
      known.set(path, bytes && decodeText(bytes, path));
    }
    return known.get(path);
  };
  return planFold({ layout, sessions, read, forgotten: journal.forgotten() });
}
