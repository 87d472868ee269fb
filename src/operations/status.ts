import { branchOf } from "../delivery/judging/subjects.js";
import type { Delivery } from "../delivery/judging/verdict.js";
import { type SessionDelivery, transportOf } from "../delivery/transport.js";
import type { Env } from "../env.js";
import { isSessionId } from "../model/naming.js";
import type { State } from "../model/session/marker.js";
import { acrossScopes, openScope } from "../project/open/any-scope.js";
import { placeOf } from "../project/places.js";
import type { Scope } from "../project/scope.js";
import { describeProblem } from "../sessions/notice.js";
import { isAt } from "../store/journal.js";
import { compareText } from "../text/compare.js";
import { compareTimes, dateOf } from "../text/time.js";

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
    const found = await statusOf(scope, options);
    const slug = scope.placement?.slug;
    return slug ? { ...found, sessions: found.sessions.map((row) => ({ ...row, project: slug })) } : found;
  });
  const sessions = results.flatMap((result) => result.sessions);
  return {
    sessions: sessions.sort(oldestFirst),
    warnings: [...warnings, ...results.flatMap((result) => result.warnings)],
  };
}

export function oldestFirst(a: SessionStatus, b: SessionStatus): number {
  return compareTimes(a.startedAt, b.startedAt) || compareText(a.id, b.id);
}

export async function statusOf(scope: Scope, { all }: StatusOptions): Promise<StatusResult> {
  const { journal } = scope;
  const hasSessionHere = journal.live().some((record) => isAt(record, placeOf(scope)));
  const lookup = hasSessionHere ? scope.store.lookUpPullRequest() : undefined;
  const { sessions, problems } = await transportOf(scope).deliveries(scope, { all, pullRequest: lookup?.pullRequest });
  const isDone = ({ id, delivery }: SessionDelivery) =>
    delivery === "landed" || delivery === "abandoned" || journal.get(id)?.closedAs !== undefined;
  const unreadable = problems
    .filter(({ id }) => isSessionId(id))
    .map(({ id }): SessionDelivery => ({ id, delivery: "unknown", reason: "its file cannot be read" }));
  const rows = [...sessions.filter((one) => all || !isDone(one)), ...unreadable].map(toStatus);
  return {
    sessions: [...new Map(rows.toReversed().map((row) => [row.id, row])).values()],
    warnings: [...(lookup?.warnings ?? []), ...problems.map(describeProblem)],
  };
}

function toStatus({ id, session, record, delivery, reason }: SessionDelivery): SessionStatus {
  const marker = session?.marker;
  return {
    id,
    branch: (session ? branchOf({ session, record }) : record?.branch) ?? record?.formerBranch ?? null,
    state: marker?.state ?? "open",
    delivery,
    entries: session?.entries.length ?? 0,
    reason,
    goal: session?.goal ?? null,
    startedAt: marker?.started_at ?? record?.openedAt ?? dateOf(id),
    workstream: marker?.workstream_slug ?? null,
    item: marker?.open_item_summary ?? null,
  };
}
