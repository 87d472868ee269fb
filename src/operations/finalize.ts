import type { FoldResult } from "../delivery/foldable.js";
import { type Delivery, VERDICTS } from "../delivery/judging/verdict.js";
import { transportOf } from "../delivery/transport.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import type { ChangedCitation } from "../freshness/branch-changes.js";
import type { Drift } from "../freshness/drift.js";
import { changedOnThisBranch } from "../freshness/on-this-branch.js";
import { withBaselines } from "../freshness/recording.js";
import { closeDrift, driftOf } from "../freshness/session-drift.js";
import { isDurable } from "../model/entry/kinds.js";
import { requireNoSecret } from "../model/secrets.js";
import { DETACHED } from "../model/session/marker.js";
import type { Session } from "../model/session/session.js";
import { addProse, asFinalized, stampEntries } from "../model/session/session-edits.js";
import { absentSections, emptySections } from "../model/session/standard-sections.js";
import { openScope } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { placeOf } from "../project/places.js";
import { pullRequestFacts } from "../project/pull-request-facts.js";
import { type Locked, type Scope, withScopeLock } from "../project/scope.js";
import type { PullRequestLookup } from "../project/session-store.js";
import { exporterOf } from "../roster/authority.js";
import { withCaller } from "../sessions/create.js";
import { currentOrNew, findCurrent } from "../sessions/current.js";
import { findNamed } from "../sessions/find.js";
import { inOtherChanges, leftBehindWarnings } from "../sessions/left-behind.js";
import { noticeEdits } from "../sessions/notice.js";
import { type JournaledSession, withParsedText } from "../sessions/save.js";
import { isAt } from "../store/journal.js";
import { timestamp } from "../text/time.js";
import { completedBy, hasCompleted, withItemsDone } from "../workstreams/binding.js";

export interface FinalizeOptions extends SessionOptions {
  outcome?: string | undefined;
  /** The workstream items and other follow-ups that the session completed: each one's id, or some of its words. */
  done?: readonly string[] | undefined;
  /** Fold on this branch now, whatever `fold` in the config says. */
  fold?: boolean | undefined;
  /** Refuse while a section is still a placeholder. */
  strict?: boolean | undefined;
}

export interface FinalizeResult {
  session: string;
  path: string;
  /** Null when nothing new was committed. */
  commit: string | null;
  entries: number;
  durable: number;
  /** The items that it completed, in their own words. */
  done: string[];
  /** The standard sections in which nothing was written. The finalized file is without them. */
  placeholders: string[];
  /** What has changed under the session since its brief, and its entries that resemble existing ones. */
  drift: Drift[];
  /** The entries whose cited code this branch changes, and which it has neither confirmed nor superseded. */
  citedCodeChanged: ChangedCitation[];
  pr: number | null;
  delivery: Delivery;
  reason: string;
  fold: FoldResult | null;
  warnings: string[];
}

/** Completes the current session, commits it and verifies its delivery. Running it again changes nothing. */
export async function finalize(env: Env, options: FinalizeOptions = {}): Promise<FinalizeResult> {
  const scope = await openScope(env, options);
  const transport = transportOf(scope);
  transport.requireReady(scope, "git memnyx finalize");
  await requireNoSecret([options.outcome, ...(options.done ?? [])].join("\n"), scope.config.secrets.allow);
  const lookup = scope.store.lookUpPullRequest();
  const closed = await withScopeLock(scope, (locked) => closeSession(locked, options, lookup));
  const { sessions } = await transport.deliveries(scope, { only: () => true, pullRequest: lookup.pullRequest });
  const {
    delivery,
    reason,
    advice = [],
  } = sessions.find(({ id }) => id === closed.session) ?? { ...VERDICTS.landed, advice: [] };
  const readOnly = scope.journal
    .warnings()
    .map((warning) => `${warning} Run \`git memnyx finalize\` again where git can commit.`);
  // The advice is about a commit, which a dry run has not made.
  const warnings = [
    ...lookup.warnings,
    ...closed.warnings,
    ...leftBehindWarnings(scope, scope.here.branch),
    ...readOnly,
    ...transport.setUpWarnings(scope),
    ...(scope.apply(() => advice) ?? []),
  ];
  return { ...closed, citedCodeChanged: await changedOnThisBranch(scope), delivery, reason, warnings };
}

async function closeSession(
  scope: Locked,
  options: FinalizeOptions,
  lookup: PullRequestLookup,
): Promise<Omit<FinalizeResult, "delivery" | "reason" | "citedCodeChanged">> {
  const transport = transportOf(scope);
  const current = await sessionToFinalize(scope, options, lookup);
  const isOpen = current.session.marker.state === "open";
  const ticked = isOpen ? await withItemsDone(scope, current.session, options.done ?? []) : current.session;
  const finished = completed(scope, { ...current, session: ticked }, options, lookup);
  // Another worktree's session is about that worktree's code.
  const session = isOpen && isAt(current.record, placeOf(scope)) ? await withBaselines(scope, finished) : finished;
  // A finalized file no longer shows which sections were left empty, and which its author had taken out.
  const omittedSections = isOpen ? absentSections(ticked.document) : current.record.omittedSections;
  const empty = session.marker.follows ? [] : emptySections(session.document);
  const placeholders = empty.filter((title) => !omittedSections?.includes(title));
  if (options.strict && placeholders.length > 0) {
    const hint = `Write them in ${session.path} ("None." will do where that is so), or leave out --strict.`;
    throw new MemnyxError("incomplete", `These sections are still placeholders: ${placeholders.join(", ")}.`, hint);
  }
  await requireNoSecret(session.text, scope.config.secrets.allow, session.path);
  const drift = await driftOf(scope, { ...current, session });

  const done = await completedBy(scope, session);
  const committed = await transport.commitFinalized(scope, { record: { ...current.record, omittedSections }, session });
  const [saved = current] = committed.sessions;
  if (isAt(saved.record, placeOf(scope))) scope.journal.setOpening(placeOf(scope), undefined);
  closeDrift(scope, saved);
  const isFoldDue = transport.isFoldDue(scope, saved.record, options.fold ?? false);
  const exporter = isFoldDue ? await exporterOf(scope, saved.session) : undefined;
  const fold = isFoldDue && !exporter ? transport.fold(scope, saved.session) : null;
  return {
    session: session.id,
    // Last, so that a finalize which was cut short is still found among the active markers, and completed.
    path: scope.store.shelve(scope, session.id, "finalized"),
    commit: committed.commit ?? null,
    entries: session.entries.length,
    durable: session.entries.filter(({ kind }) => isDurable(kind)).length,
    done,
    placeholders,
    drift,
    pr: session.marker.pr ?? null,
    fold,
    warnings: [
      ...(committed.warnings ?? []),
      ...(fold?.warnings ?? []),
      ...(exporter ? [`Not folded: ${exporter.name} is an exporter. A writer's \`git memnyx fold\` does that.`] : []),
    ],
  };
}

/** The open session; else the last finalized one, whose commit may be missing; else the one that the hook opened. */
async function sessionToFinalize(
  scope: Locked,
  options: FinalizeOptions,
  lookup: PullRequestLookup,
): Promise<JournaledSession> {
  const current = await findCurrent(scope, options.session);
  if (current.found) return current.found;
  const { predecessor, resumable } = current;
  if (predecessor && (await saysAlready(scope, predecessor, options))) {
    const record = await findNamed(scope, predecessor.id);
    const [problem] = record ? await noticeEdits(scope, scope.here, [record]) : [];
    if (problem) throw problem.error;
    if (record) return withParsedText(scope, record);
  }
  if (resumable[0]) {
    const hint = `\`git memnyx finalize --session ${resumable[0].id}\` finalizes it from here.`;
    throw new MemnyxError("no-session", `The open session on this branch is another clone's.`, hint);
  }
  if (options.outcome || options.done?.length || scope.journal.opening(placeOf(scope)))
    return currentOrNew(scope, current, { lookup });
  const [leftBehind] = [...leftBehindWarnings(scope, scope.here.branch), ...inOtherChanges(scope)];
  const hint = leftBehind ?? "Record something with `git memnyx remember`, or give an --outcome.";
  throw new MemnyxError("no-session", "No session is open here.", hint);
}

async function saysAlready(scope: Scope, session: Session, { outcome, done = [] }: FinalizeOptions): Promise<boolean> {
  return addProse(session, "Outcome", outcome) === session && (await hasCompleted(scope, session, done));
}

function completed(
  scope: Scope,
  { record, session }: JournaledSession,
  options: FinalizeOptions,
  lookup: PullRequestLookup,
): Session {
  const now = timestamp(scope.env.now());
  const stamped = stampEntries(addProse(session, "Outcome", options.outcome), now);
  if (session.marker.state === "finalized") return stamped;
  const isHere = isAt(record, placeOf(scope));
  return asFinalized(isHere ? withCaller(scope, stamped, true) : stamped, now, {
    branch: record.branch ?? DETACHED,
    ...pullRequestFacts(session.marker, scope.store.refs(), record.branch, isHere ? lookup.pullRequest : undefined),
  });
}
