import { posix } from "node:path";
import type { Judged } from "../delivery/judging/judge.js";
import { parseCopy } from "../delivery/judging/snapshot.js";
import { branchOf, type Subject } from "../delivery/judging/subjects.js";
import { type Survey, survey } from "../delivery/judging/survey.js";
import type { Delivery } from "../delivery/judging/verdict.js";
import { type Env, withProgress } from "../env.js";
import { listFiles } from "../git/history.js";
import { readBlobs } from "../git/objects.js";
import { folderSessionPath } from "../model/layout.js";
import type { State } from "../model/session/marker.js";
import { isEmpty, parseSession } from "../model/session/session.js";
import { acrossScopes, openScope } from "../project/open.js";
import { placeOf, projectRefs, type Scope, withScopeLock } from "../project/scope.js";
import { readSessionFile } from "../project/session-files.js";
import { sessionIdsHere } from "../sessions/find.js";
import { describeProblem, type Problem, problemsOf } from "../sessions/notice.js";
import { lookUpPullRequest } from "../sessions/pull-request.js";
import { track } from "../sessions/save.js";
import { isAt, type Opening } from "../store/journal.js";
import { compareText } from "../text/text.js";
import { compareTimes } from "../text/time.js";

export interface StatusOptions {
  /** Also list the sessions that have landed, were abandoned, or were only opened. */
  all?: boolean | undefined;
}

export interface SessionStatus {
  id: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  state: State;
  delivery: Delivery;
  /** How many it has. */
  entries: number;
  reason: string;
  goal: string | null;
  startedAt: string;
  workstream: string | null;
  item: string | null;
  /** In a workspace: its project's slug, or `workspace`. */
  project?: string;
}

export interface StatusResult {
  sessions: SessionStatus[];
  warnings: string[];
}

/** The sessions of all worktrees and local branches, and how far each is on its way to the default branch. At the top of a workspace, those of all its projects. */
export async function status(env: Env, options: StatusOptions = {}): Promise<StatusResult> {
  const { results, warnings } = await acrossScopes(await openScope(env, { anywhere: true }), async (scope) => {
    const found = await (scope.layout.inFolder ? folderStatus : repositoryStatus)(scope, options);
    const slug = scope.placement?.slug;
    return slug ? { ...found, sessions: found.sessions.map((row) => ({ ...row, project: slug })) } : found;
  });
  const sessions = results.flatMap((result) => result.sessions);
  return {
    sessions: sessions.sort((a, b) => compareTimes(a.startedAt, b.startedAt) || compareText(a.id, b.id)),
    warnings: [...warnings, ...results.flatMap((result) => result.warnings)],
  };
}

/** Nothing carries a folder's sessions anywhere: one has landed once it is closed. */
async function folderStatus(scope: Scope, { all }: StatusOptions): Promise<StatusResult> {
  const { layout } = scope;
  const sessions: SessionStatus[] = [];
  const problems: Problem[] = [];
  for (const id of sessionIdsHere(scope)) {
    const path = layout.session(id);
    if (!all && path !== folderSessionPath(id, true)) continue;
    const read = () => {
      const session = parseSession(readSessionFile(scope, id) ?? "", id, path);
      const open = isEmpty(session) ? "empty" : "uncommitted";
      const delivery = ({ open, finalized: "landed", abandoned: "abandoned" } as const)[session.marker.state];
      sessions.push(toStatus({ session, record: undefined }, delivery, `it is in ${posix.dirname(path)}/`));
    };
    problems.push(...(await problemsOf(id, read)));
  }
  return { sessions: [...sessions, ...problems.map(unreadableStatus)], warnings: problems.map(describeProblem) };
}

async function repositoryStatus(scope: Scope, options: StatusOptions): Promise<StatusResult> {
  const hasSessionHere = scope.journal.live().some((record) => isAt(record, placeOf(scope)));
  const lookup = hasSessionHere ? lookUpPullRequest(scope, projectRefs(scope)) : undefined;
  const found = await withScopeLock(scope, () => survey(scope, { pullRequest: lookup?.pullRequest }));

  const isDone = ({ delivery, record }: Judged) =>
    delivery === "landed" || delivery === "abandoned" || record?.closedAs !== undefined;
  const judged = found.sessions
    .filter((one) => options.all || !isDone(one))
    .map((one) => toStatus(one, one.delivery, one.reason));
  const unreadable = found.problems.filter(({ id }) => /^\d/.test(id)).map(unreadableStatus);
  const rows = [...judged, ...unreadable, ...(options.all ? finishedSessions(scope, found) : [])];
  const unique = [...new Map(rows.toReversed().map((row) => [row.id, row])).values()];
  return {
    sessions: unique,
    warnings: [...(lookup?.warnings ?? []), ...found.problems.map(describeProblem)],
  };
}

function toStatus(subject: Subject, delivery: Delivery, reason: string): SessionStatus {
  const { id, marker, entries, goal } = subject.session;
  return {
    id,
    branch: branchOf(subject) ?? null,
    state: marker.state,
    delivery,
    entries: entries.length,
    reason,
    goal: goal ?? null,
    startedAt: marker.started_at,
    workstream: marker.workstream_slug ?? null,
    item: marker.open_item_summary ?? null,
  };
}

function blankStatus(id: string, delivery: Delivery, reason: string): SessionStatus {
  return {
    id,
    branch: null,
    state: "open",
    delivery,
    entries: 0,
    reason,
    goal: null,
    startedAt: id.slice(0, 10),
    workstream: null,
    item: null,
  };
}

function unreadableStatus({ id }: Problem): SessionStatus {
  return blankStatus(id, "unknown", "its file cannot be read");
}

/** Best source first: the default branch's own copy, then the journal's closed shelf, then what hooks have opened. */
function finishedSessions(scope: Scope, { snapshot, worktrees }: Survey): SessionStatus[] {
  const { repository, layout, journal } = scope;
  const files = [...new Set(snapshot.defaultCommits)].flatMap((tip) => [...listFiles(repository.git, tip, layout.dir)]);
  const copies = files.flatMap(([path, blob]) => ({ id: layout.sessionAt(path), path, blob })).filter(({ id }) => id);
  const texts = readBlobs(
    repository.git,
    copies.map(({ blob }) => blob),
  );
  const landed = Array.from(withProgress(copies, "reading sessions", scope.env.progress), ({ id = "", path, blob }) => {
    const session = parseCopy(texts.get(blob), id, path);
    if (!session) return blankStatus(id, "landed", "it is on the default branch, and cannot be read");
    if (session.marker.state === "abandoned")
      return toStatus({ session, record: undefined }, "abandoned", "it was given up");
    return toStatus({ session, record: journal.get(id) }, "landed", "it is on the default branch");
  });
  const reasons = {
    landed: scope.local ? "memory is kept in this clone only" : "it landed, and a later commit removed it",
    abandoned: "it was given up",
    empty: "nothing is recorded",
  };
  const closed = journal.closed().filter(({ id }) => !snapshot.landed.has(id));
  const exists = ({ branch, worktree }: Opening) =>
    branch !== null || worktrees.some((one) => placeOf(scope, one).worktree === worktree);
  return [
    ...landed,
    ...closed.map((record) =>
      toStatus(track(scope, record), record.closedAs ?? "landed", reasons[record.closedAs ?? "landed"]),
    ),
    ...journal
      .openings()
      .filter(exists)
      .map(({ id, branch, openedAt }) => ({ ...blankStatus(id, "empty", reasons.empty), branch, startedAt: openedAt })),
  ];
}
