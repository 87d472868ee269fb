import { posix } from "node:path";
import { withProgress } from "../env.js";
import { attempt } from "../errors.js";
import { readObjects } from "../git/objects.js";
import { listFiles } from "../git/trees.js";
import { findSecrets } from "../model/secrets.js";
import { parseSession, type Session } from "../model/session/session.js";
import { durablePaths, type SharedFiles } from "../model/shared/fold-input.js";
import { type FoldPlan, planFold } from "../model/shared/fold-plan.js";
import { type FoldRecord, readFoldRecord } from "../model/shared/fold-record.js";
import { ownSharedFiles } from "../model/shared/fold-removals.js";
import { sealsIn } from "../model/shared/seals.js";
import type { RepositoryScope, Scope } from "../project/scope.js";
import { memoryFile } from "../project/session-files.js";
import { sessionIdsHere } from "../sessions/find.js";
import { describeProblem, problemsOf } from "../sessions/notice.js";
import { blobText, isTooLarge, listFolder, readText } from "../store/files.js";
import { isGivenUp } from "../store/journal.js";
import { count } from "../text/display.js";
import { blobIdOf, type ObjectFormat } from "../text/hash.js";
import { onceEach } from "../text/once.js";
import { shellWord } from "../text/shell.js";

/** The memory files as a commit has them, or as they are on disk. */
export interface MemoryFiles extends SharedFiles {
  objectFormat: ObjectFormat;
  /** Each session's id, with the blob id of its file. Undefined where that cannot be read. */
  sessionBlobs(): [id: string, blob: string | undefined][];
  /** Says that these files are about to be read, which may be quicker in one go. */
  readAhead(paths: readonly string[]): void;
}

export function filesOnDisk(scope: Scope): MemoryFiles {
  const { layout } = scope;
  const read = (path: string) => readText(memoryFile(scope, path));
  const blobOf = (id: string) => {
    const text = attempt(() => read(layout.session(id))).value;
    return text === undefined ? undefined : blobIdOf(text);
  };
  return {
    layout,
    objectFormat: "sha1",
    read: onceEach(read),
    list: (folder) => listFolder(memoryFile(scope, folder)).map((name) => `${folder}/${name}`),
    sessionBlobs: () => sessionIdsHere(scope).map((id) => [id, blobOf(id)]),
    readAhead() {},
  };
}

export interface CommittedFiles extends MemoryFiles {
  blobOf(path: string): string | undefined;
}

export function filesInCommit({ layout, repository: { git } }: RepositoryScope, commit: string): CommittedFiles {
  const blobs = listFiles(git, commit, layout.dir);
  const sessions: [id: string, blob: string][] = [];
  const others: string[] = [];
  blobs.forEach((blob, path) => {
    const id = layout.sessionAt(path);
    if (id) sessions.push([id, blob]);
    else others.push(path);
  });
  const contents = new Map<string, Buffer | undefined>();
  function readAhead(paths: readonly string[]): void {
    const wanted = paths.filter((path) => blobs.has(path) && !contents.has(path));
    const objects = readObjects(
      git,
      wanted.map((path) => blobs.get(path) ?? ""),
    );
    for (const path of wanted) contents.set(path, objects.get(blobs.get(path) ?? "")?.bytes);
  }
  return {
    layout,
    objectFormat: commit.length > 40 ? "sha256" : "sha1",
    read: onceEach((path) => {
      readAhead([path]);
      return blobs.has(path) ? blobText(contents.get(path), path) : undefined;
    }),
    list: (folder) => others.filter((path) => posix.dirname(path) === folder),
    sessionBlobs: () => sessions,
    blobOf: (path) => blobs.get(path),
    readAhead,
  };
}

export interface PlannedFold extends FoldPlan {
  warnings: string[];
}

/** Plans the fold of every session that is ready, less those that cannot be read or hold a secret. */
export async function planFoldOfAll(
  scope: Scope,
  files: MemoryFiles,
  isReady: (session: Session) => boolean,
): Promise<PlannedFold> {
  const { layout, journal } = scope;
  const record = readFoldRecord(files.read(layout.folded));
  const isSealed = sealsIn(record, journal.forgotten());
  const ids = files
    .sessionBlobs()
    .filter(([id, blob]) => !blob || !isSealed(id, blob))
    .map(([id]) => id);
  if (ids.length > 0) files.readAhead([...ids.map(layout.session), ...durablePaths(files)]);

  const all: Session[] = [];
  const warnings: string[] = [];
  for (const id of withProgress(ids, "reading sessions", scope.env.progress)) {
    const path = layout.session(id);
    const problems = await problemsOf(id, () => {
      const text = files.read(path);
      if (text !== undefined) all.push(parseSession(text, id, path));
    });
    warnings.push(...problems.map((problem) => `Not folded: ${describeProblem(problem)}`));
  }
  const ready = all.filter(isReady);
  const planned = planFoldOf(scope, files, ready, record);
  const [pending, withheld] = [new Set(planned.sessions), new Set<Session>()];
  for (const session of ready.filter(({ id }) => pending.has(id))) {
    const obstacle = await obstacleTo(scope, session);
    if (!obstacle) continue;
    warnings.push(`Not folded: ${obstacle}`);
    withheld.add(session);
  }
  const rest = ready.filter((session) => !withheld.has(session));
  const plan = withheld.size > 0 ? planFoldOf(scope, files, rest, record) : planned;
  return { ...plan, warnings: [...warnings, ...plan.warnings] };
}

async function obstacleTo(
  { config, journal }: Scope,
  { id, path, text, marker }: Session,
): Promise<string | undefined> {
  // A stacked branch can land a session that its own branch had removed.
  if (marker.state !== "abandoned" && isGivenUp(journal.get(id))) {
    return `${id} was given up in this clone. Remove it with \`git rm ${shellWord(path)}\`.`;
  }
  const [secret] = await findSecrets(text, config.secrets.allow);
  return secret && `${path}:${secret.line} holds what looks like a secret (${secret.rule}). Remove it first.`;
}

/** Plans the fold of these sessions. Those that would make a file too large to read wait, and readers still show them. */
export function planFoldOf(
  scope: Scope,
  files: MemoryFiles,
  sessions: readonly Session[],
  record?: FoldRecord,
): PlannedFold {
  if (sessions.length > 0) files.readAhead(durablePaths(files));
  const plan = planFold({ ...files, sessions, record, forgotten: scope.journal.forgotten() });
  const [full] = [...plan.files].find(([, text]) => isTooLarge(text)) ?? [];
  if (full === undefined) return { ...plan, warnings: [] };

  const folded = new Set(plan.sessions);
  const pending = sessions.filter(({ id }) => folded.has(id));
  const writers = pending.filter((session) => ownSharedFiles(session, scope.layout).includes(full));
  const waiting = new Set(writers.length > 0 ? writers : pending);
  const rest = planFoldOf(
    scope,
    files,
    sessions.filter((session) => !waiting.has(session)),
    record,
  );
  const remedy =
    full === scope.layout.folded
      ? "Delete old sessions that are folded, and their lines in that file."
      : "Shorten that file, or the sessions.";
  const warning = `Not folded: ${count(waiting.size, "session")} would make ${full} larger than 16 MB. ${remedy}`;
  return { ...rest, warnings: [warning, ...rest.warnings] };
}

export function foldResult({ files, ...counts }: PlannedFold, branch?: string, commit?: string): FoldResult {
  return { ...counts, files: [...files.keys()], branch: branch ?? null, commit: commit ?? null };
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
  /** Old entries that were moved from MEMORY.md to its archive. */
  archived: number;
  files: string[];
  branch: string | null;
  commit: string | null;
  warnings: string[];
}
