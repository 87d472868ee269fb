import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { memoryCommits, patchesOf, sessionsDeliveredBy } from "../delivery/notes/links.js";
import { SessionTexts } from "../delivery/notes/session-texts.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { entriesMovedTo } from "../freshness/moved-here.js";
import { Judge, NO_VERDICT, type Verdict } from "../freshness/verdicts.js";
import { notesTip, readNotes } from "../git/history/notes.js";
import { literal } from "../git/pathspecs.js";
import { requireHead } from "../git/repository.js";
import { fields } from "../git/run.js";
import { shallowCommits } from "../git/shallow.js";
import { citationsOf } from "../model/entry/citations.js";
import { isDurable } from "../model/entry/kinds.js";
import { isSessionId } from "../model/naming.js";
import { type Digest, type DigestEntry, digestOf } from "../model/session/digest.js";
import { readNote } from "../model/session/note.js";
import { openRepositoryScope } from "../project/open/repository.js";
import type { RepositoryScope } from "../project/scope.js";
import { sourceOf } from "../search/catalog/source-contents.js";
import { readMemory } from "../sources/all.js";
import {
  citesPath,
  explainingMessages,
  recordsCiting,
  type WhyMessage,
  type WhyRecord,
} from "../sources/behind-path.js";
import { beginReading } from "../sources/reading/reading.js";
import { isInside } from "../store/paths.js";

export interface WhyOptions {
  /** A commit, or a path relative to the current folder. */
  subject: string;
  /** For a path: how many of its latest commits to look at. Default: 200. */
  limit?: number | undefined;
}

export interface WhySession extends Digest {
  /** Those of the commits in question that are its work. None when it only cites the path. */
  commits: string[];
  /** Its durable entries. Of a session that only cites the path, those that do. */
  entries: (DigestEntry & Verdict & { supersededBy: string | null })[];
}

export interface WhyResult {
  /** One of these two is set. */
  commit: string | null;
  path: string | null;
  /** Newest work first. */
  sessions: WhySession[];
  /** For a path: the records in other tools' files that cite it, the best first. */
  records: (WhyRecord & Verdict)[];
  /** For a path with no session behind it: those of its commits whose messages explain something, newest first. */
  messages: WhyMessage[];
  /** Sessions that a note names, and whose file is not at hand. */
  missing: string[];
  /** False in a shallow clone that lacks some of the history in question. */
  complete: boolean;
  warnings: string[];
}

const DEFAULT_LIMIT = 200;

/** The sessions and decisions behind a commit or a file, or else what its commits say. Notes help, and the files alone are enough. */
export async function why(env: Env, { subject, limit = DEFAULT_LIMIT }: WhyOptions): Promise<WhyResult> {
  // A dry run writes no hint and no cache.
  const scope = await openRepositoryScope(env, { dryRun: true, anywhere: true });
  const { commit, path, commits } = findSubject(scope, subject, limit + 1);
  const looked = commits.slice(0, limit);
  const texts = new SessionTexts(scope, commit);
  const behind = sessionsBehind(scope, looked, texts, commit !== null);
  const reading = beginReading(scope);
  const memory = await readMemory(reading);
  const judge = new Judge(reading);
  const verdictOn = async (id: string) => {
    const entry = memory.find(id);
    return entry ? judge.verdict(entry) : NO_VERDICT;
  };
  const moved = path ? await entriesMovedTo(judge, memory, [judge.code.has(`${path}/`) ? `${path}/` : path]) : [];
  const movedIds = moved.map(({ id }) => id);
  const citing =
    path === null
      ? []
      : [...texts.holding(path), ...moved.map(sourceOf).filter((id) => isSessionId(id) && texts.session(id))];

  const forgotten = scope.journal.forgotten();
  const sessions: WhySession[] = [];
  const missing: string[] = [];
  for (const id of new Set([...behind.keys(), ...citing])) {
    const session = texts.session(id);
    if (!session) missing.push(id);
    if (!session || session.marker.state === "abandoned") continue;
    const cites = new Set(
      session.entries
        .filter((entry) => movedIds.includes(entry.id) || (path && citesPath(citationsOf(entry), path)))
        .map(({ id }) => id),
    );
    const digest = await digestOf(session, scope.config.secrets.allow);
    const entries = [];
    for (const entry of digest.entries) {
      if (forgotten.has(entry.id) || !(cites.has(entry.id) || (behind.has(id) && isDurable(entry.kind)))) continue;
      entries.push({ ...entry, ...(await verdictOn(entry.id)), supersededBy: texts.successorOf(entry.id) ?? null });
    }
    if (behind.has(id) || entries.length > 0) sessions.push({ ...digest, commits: behind.get(id) ?? [], entries });
  }

  const records = [];
  for (const record of path ? recordsCiting(scope, memory, path, movedIds) : [])
    records.push({ ...record, ...(await verdictOn(record.id)) });
  const hasSession = sessions.some((session) => session.commits.length > 0);
  const messages = path === null || hasSession ? [] : explainingMessages(scope.repository.git, looked);

  const cut = shallowCommits(scope.repository.commonDir);
  const complete = !looked.some((id) => cut.has(id));
  const warnings = [
    ...(complete ? [] : ["This clone is shallow, so some history is out of sight. Run `git fetch --unshallow`."]),
    ...(commits.length > limit ? [`Only the latest ${limit} commits were looked at. --limit takes more.`] : []),
    ...(path ? memory.warnings : []),
  ];
  return { commit, path, sessions, records, messages, missing, complete, warnings };
}

/** A file in the work tree; else a commit; else a file that history has had. */
function findSubject({ repository, env }: RepositoryScope, subject: string, limit: number) {
  const { git, root } = repository;
  const head = requireHead(repository);
  const prefix = git.run(["-C", env.cwd, "rev-parse", "--show-prefix"]);
  const file = resolve(root, prefix, subject);
  const isThere = existsSync(file);
  const commit = isThere
    ? undefined
    : git.ask(["rev-parse", "--verify", "-q", "--end-of-options", `${subject}^{commit}`]);
  if (commit) return { commit, path: null, commits: [commit] };

  const path = relative(root, file).replaceAll(sep, "/");
  // The top of the work tree has no renames to follow.
  const range = path === "" ? [head, "--"] : ["--follow", head, "--", literal(path)];
  const log = ["log", "--no-notes", "--format=%H", `--max-count=${limit}`, ...range];
  const isPath = subject !== "" && isInside(root, file);
  const commits = isPath ? fields(git.run(log)) : [];
  if (commits.length > 0 || (isPath && isThere)) return { commit: null, path, commits };
  const message = `"${subject}" is neither a commit nor a path of this repository.`;
  throw new MemnyxError("unknown-id", message, "Give a commit as git names it, or a path from the current folder.");
}

/** Session id to its commits among these. */
function sessionsBehind(scope: RepositoryScope, commits: string[], texts: SessionTexts, withMerges: boolean) {
  const { git } = scope.repository;
  const notes = readNotes(git, notesTip(git), commits);
  const patches = patchesOf(
    scope,
    commits.map((commit) => ({ commit })),
  );
  const options = ["--no-walk", ...(withMerges ? ["--diff-merges=first-parent"] : [])];
  const delivering = new Map(memoryCommits(scope, commits, options).map((commit) => [commit.id, commit]));
  const behind = new Map<string, string[]>();
  for (const commit of commits) {
    const delivery = delivering.get(commit);
    const ids = new Set([
      ...readNote(notes.get(commit)?.text).flatMap(({ id, abandoned }) => (abandoned ? [] : [id])),
      ...(delivery ? sessionsDeliveredBy(scope, delivery).filter((id) => texts.session(id)) : []),
      ...texts.claiming(patches.get(commit)),
    ]);
    for (const id of ids) behind.set(id, [...(behind.get(id) ?? []), commit]);
  }
  return behind;
}
