import { existsSync } from "node:fs";
import { join } from "node:path";
import { type CommitLinks, linksOf } from "../delivery/notes/links.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { entriesMovedTo } from "../freshness/moved-here.js";
import { Judge, NO_VERDICT, type Verdict } from "../freshness/verdicts.js";
import { literal } from "../git/pathspecs.js";
import { resolveCommit } from "../git/refs.js";
import { openRepository, requireHead } from "../git/repository.js";
import { fields } from "../git/run.js";
import { shallowCommits } from "../git/shallow.js";
import { isDurable } from "../model/entry/kinds.js";
import { isSessionId } from "../model/naming.js";
import type { Digest, DigestEntry } from "../model/session/digest.js";
import type { PathHistory } from "../project/history/path-history.js";
import { requireCount } from "../project/limits.js";
import { openRepositoryScope } from "../project/open/repository.js";
import type { RepositoryScope } from "../project/scope.js";
import { sourceOf } from "../search/catalog/source-contents.js";
import { Memory } from "../search/memory.js";
import { endingsOf } from "../search/path-match.js";
import { readCatalogs } from "../sources/all.js";
import { isSmall } from "../sources/at-hand.js";
import {
  citesPath,
  explainingMessages,
  recordsCiting,
  type WhyMessage,
  type WhyRecord,
} from "../sources/behind-path.js";
import { beginReading } from "../sources/reading/reading.js";
import { type KnownSession, SessionDigests } from "../sources/session-digests.js";
import { isFolder } from "../store/files.js";
import { pathFromTop } from "../store/paths.js";
import { stateDirOf } from "../store/state.js";
import { addTo } from "../text/groups.js";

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
  requireCount("limit", limit);
  const scope = await openForWhy(env);
  const reading = beginReading(scope);
  const judge = new Judge(reading);
  const { commit, path, commits } = findSubject(scope, judge.code.history, subject, limit + 1);
  const looked = commits.slice(0, limit);
  const links = linksOf(scope, looked, commit !== null);

  const catalogs = await readCatalogs(reading);
  const [[landed], memory] = [catalogs, new Memory(catalogs)];
  const verdictOn = async (id: string) => {
    const entry = memory.find(id);
    return entry ? judge.verdict(entry) : NO_VERDICT;
  };
  const moved = path ? await entriesMovedTo(judge, memory, [judge.code.has(`${path}/`) ? `${path}/` : path]) : [];
  const movedIds = moved.map(({ id }) => id);
  // `citesPath` has the last word on these.
  const naming = (path ? [path, ...endingsOf(path).filter((one) => one.includes("/"))] : []).flatMap((one) =>
    memory.naming(one),
  );
  const citing = [...naming, ...moved].flatMap((entry) =>
    isSessionId(sourceOf(entry)) ? sourceOf(entry) : landed.sessionsWith(entry.id),
  );
  const linked = links.flatMap(({ noted, delivered, patch }) => [
    ...noted,
    ...delivered,
    ...(patch ? landed.sessionsWith(patch) : []),
  ]);
  const known = new SessionDigests(scope);
  await known.load([...linked, ...citing], commit);

  const behind = sessionsBehind(links, known);
  const cites = ({ citations }: KnownSession, id: string) =>
    movedIds.includes(id) || (path && citesPath(citations[id] ?? [], path));
  const successorOf = (id: string) =>
    memory.live(id) ? null : (memory.supersededBy(id)[0] ?? known.successorOf(id) ?? null);
  const forgotten = scope.journal.forgotten();
  const sessions: WhySession[] = [];
  for (const id of new Set([
    ...behind.keys(),
    ...known.where((one) => one.digest.entries.some(({ id }) => cites(one, id))),
  ])) {
    const session = known.get(id);
    if (!session || session.digest.state === "abandoned") continue;
    const entries = [];
    for (const entry of session.digest.entries) {
      if (forgotten.has(entry.id) || !(cites(session, entry.id) || (behind.has(id) && isDurable(entry.kind)))) continue;
      entries.push({ ...entry, ...(await verdictOn(entry.id)), supersededBy: successorOf(entry.id) });
    }
    if (behind.has(id) || entries.length > 0)
      sessions.push({ ...session.digest, commits: behind.get(id) ?? [], entries });
  }
  const missing = [...behind.keys()].filter((id) => !known.get(id));

  const records = [];
  for (const record of path ? recordsCiting(scope, memory, path, movedIds) : [])
    records.push({ ...record, ...(await verdictOn(record.id)) });
  judge.save();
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

/** A clone that has nothing of ours yet is left so, unless its memory is too large to index for every question. */
async function openForWhy(env: Env): Promise<RepositoryScope> {
  const options = { anywhere: true, repository: openRepository(env) };
  if (!isFolder(stateDirOf(options.repository))) {
    const scope = await openRepositoryScope(env, { ...options, dryRun: true });
    if (isSmall(scope)) return scope;
  }
  return openRepositoryScope(env, options);
}

/** A file in the work tree; else a commit; else a file that history has had. */
function findSubject(
  { repository, env }: RepositoryScope,
  history: PathHistory | undefined,
  subject: string,
  limit: number,
) {
  const { git, root } = repository;
  const head = requireHead(repository);
  const path = subject === "" ? undefined : pathFromTop(root, env.cwd, subject);
  const isThere = path !== undefined && existsSync(join(root, path));
  const commit = isThere ? undefined : resolveCommit(git, subject);
  if (commit) return { commit, path: null, commits: [commit] };

  if (path !== undefined) {
    // The top of the work tree has no renames to follow.
    const range = path === "" ? [head, "--"] : ["--follow", head, "--", literal(path)];
    const walk = () => fields(git.run(["log", "--no-notes", "--format=%H", `--max-count=${limit}`, ...range]));
    const commits = path && history ? history.about(path, `last ${limit} commits`, walk) : walk();
    if (commits.length > 0 || isThere) return { commit: null, path, commits };
  }
  const message = `"${subject}" is neither a commit nor a path of this repository.`;
  throw new MemnyxError("unknown-id", message, "Give a commit as git names it, or a path from the current folder.");
}

/** Session id to its commits among these. */
function sessionsBehind(links: readonly CommitLinks[], known: SessionDigests): Map<string, string[]> {
  const behind = new Map<string, string[]>();
  for (const { commit, noted, delivered, patch = "" } of links) {
    const claiming = known.where(({ work }) => work.includes(patch));
    for (const id of new Set([...noted, ...delivered.filter((one) => known.get(one)), ...claiming]))
      addTo(behind, id, commit);
  }
  return behind;
}
