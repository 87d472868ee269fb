import { callerFrom } from "../agents/caller.js";
import type { Visit } from "../brief/parts/context.js";
import type { PreflightCheck } from "../brief/parts/preflight.js";
import { type BriefResult, countAsGiven, writeBrief } from "../brief/write.js";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { fingerprintOf, type LoadedEntries } from "../freshness/fingerprint.js";
import { addLoaded } from "../freshness/loaded.js";
import { localBranch } from "../git/refs.js";
import { requireNoSecret } from "../model/secrets.js";
import { addProse, updateMarker } from "../model/session/session-edits.js";
import { requireCount } from "../project/limits.js";
import { openScope } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { isAnotherAgents } from "../project/records.js";
import { type Locked, type Scope, withScopeLock } from "../project/scope.js";
import { unknownSession } from "../sessions/choose.js";
import { withCaller } from "../sessions/create.js";
import { currentOrNew, findCurrent, type OpenedSession, saveCurrent } from "../sessions/current.js";
import { delayWarnings, saveSession, withParsedText } from "../sessions/save.js";
import { takeOver } from "../sessions/take-over.js";
import { beginReading } from "../sources/reading/reading.js";
import { isAt, type SessionRecord } from "../store/journal.js";
import { type Binding, bind, bindingFor, suits, workWarnings } from "../workstreams/binding.js";
import { type ActiveSession, onlyFetched } from "../workstreams/claims.js";

export interface StartOptions extends SessionOptions {
  goal?: string | undefined;
  /** The branch that the pull request will be opened from, when it is not this one. */
  for?: string | undefined;
  /** The workstream to work on. One that does not exist is begun. */
  workstream?: string | undefined;
  /** One of its open items, matched loosely, or a new one. */
  item?: string | undefined;
  /** The agent's name, as the roster has it. */
  agent?: string | undefined;
  /** The id of an open or abandoned session to take over: another clone's, or one that lost its branch. */
  resume?: string | undefined;
  /** Open a new session beside those that are open here. */
  fresh?: boolean | undefined;
  /** The most characters that the brief may have. */
  budget?: number | undefined;
  /** Run the project's tests and analyser, and report them in the brief. It runs the branch's code: never set it from a hook. */
  preflight?: boolean | undefined;
}

export interface StartResult {
  session: string;
  path: string;
  branch: string | null;
  /** The session had a file already. */
  resumed: boolean;
  workstream: string | null;
  item: string | null;
  /** The other sessions that are open on that workstream. */
  active: ActiveSession[];
  /** What to know now. */
  brief: string;
  /** A hash of the entries that the session's briefs have shown; null if they showed none. */
  fingerprint: string | null;
  /** Null unless it was asked for. */
  preflight: PreflightCheck[] | null;
  warnings: string[];
}

/** Opens or resumes a session, writes its file, and records what its brief shows. */
export async function start(env: Env, options: StartOptions = {}): Promise<StartResult> {
  if (options.resume && options.fresh)
    throw new MemnyxError("usage", "--resume and --fresh exclude each other.", "Give one of them.");
  requireCount("budget", options.budget);
  const scope = await openScope(env, options);
  await requireNoSecret(
    [options.goal, options.agent, options.workstream, options.item].join("\n"),
    scope.config.secrets.allow,
  );
  const target = options.for === undefined ? undefined : targetNamed(scope, options.for);
  const binding = await bindingFor(scope, options);
  const filter = { fresh: options.fresh, accepts: (record: SessionRecord) => mayContinue(scope, record, binding) };
  const { how, ...opened } = await withScopeLock(scope, async (scope) => {
    const current = options.resume
      ? await takeOver(scope, options.resume)
      : currentOrNew(scope, await findCurrent(scope, options.session, filter), {
          goal: options.goal,
          workstream: binding?.workstream,
        });
    if (!current) throw (await onlyFetched(scope, options.resume ?? "")) ?? unknownSession(options.resume ?? "");
    const withGoal = withCaller(scope, addProse(current.session, "Goal", options.goal), !current.isNew);
    const { record, session } = saveCurrent(scope, {
      record: target ? { ...current.record, targetWasNamed: true } : current.record,
      session: updateMarker(bind(withGoal, binding), { target, agent: options.agent }),
    });
    const warnings = openBeside(scope, record).map(
      ({ id }) => `${id} is open here too. Choose with --session, or set MEMNYX_SESSION=${record.id}.`,
    );
    return {
      session: session.id,
      path: session.path,
      branch: record.branch,
      resumed: !current.isNew,
      how: visitOf(scope, current, options),
      warnings: [...current.warnings, ...warnings, ...scope.journal.warnings(), ...delayWarnings(scope, record)],
    };
  });
  // Tests and the network take their time, so the lock is not held meanwhile.
  const preflight = options.preflight
    ? await (await import("../brief/parts/preflight.js")).runPreflight(scope)
    : undefined;
  const { goal: intent, budget, agent } = options;
  const briefed = await writeBrief(
    beginReading(scope),
    { intent, budget, agent },
    { session: opened.session, how, preflight },
  );
  countAsGiven(scope, briefed);
  const fingerprint = await withScopeLock(scope, (locked) => recordBrief(locked, opened.session, briefed));
  const { work } = briefed;
  return {
    ...opened,
    workstream: work?.workstream ?? null,
    item: work?.item ?? null,
    active: work?.others ?? [],
    brief: briefed.text,
    fingerprint,
    preflight: preflight ?? null,
    warnings: [...new Set([...workWarnings(scope, opened.session, work), ...opened.warnings, ...briefed.warnings])],
  };
}

/** Whoever names a piece of work gets a session of their own, unless theirs is on it already or on nothing yet. */
function mayContinue(scope: Scope, record: SessionRecord, binding: Binding | undefined): boolean {
  if (!scope.store.ownership.mayResume(record)) return false;
  if (!binding) return true;
  const { session } = withParsedText(scope, record);
  const isTaken = session.marker.workstream_slug !== undefined && isAnotherAgents(scope.env, record);
  return suits(session, binding) && !isTaken;
}

/** The other open sessions that a later command could take for this one. */
function openBeside({ journal, store }: Scope, own: SessionRecord): SessionRecord[] {
  const others = journal.live().filter((other) => other.id !== own.id && other.state === "open" && isAt(other, own));
  return others.filter(own.callers.length > 0 ? store.ownership.mayResume : store.ownership.mayWrite);
}

function visitOf({ env }: Scope, { record, isNew }: OpenedSession, { fresh }: StartOptions): Visit["how"] {
  if (isNew) return fresh ? "fresh" : "opened";
  return record.callers.includes(callerFrom(env.variables)?.sessionId ?? "") ? "continued" : "resumed";
}

/** Keeps the baseline for drift, and returns its fingerprint. The first sight of an entry stands. */
function recordBrief(scope: Locked, id: string, briefed: BriefResult & { loaded: LoadedEntries }): string | null {
  const record = scope.journal.get(id);
  if (record?.state !== "open") return null;
  const loaded = { ...briefed.loaded, ...record.loaded };
  const fingerprint = Object.keys(loaded).length > 0 ? fingerprintOf(loaded) : undefined;
  // A plain folder's records last for one command, so the baseline is kept in the cache too.
  addLoaded(scope.cache, id, loaded);
  const { session } = withParsedText(scope, record);
  // The roster's own spelling, also of an agent that only the goal greeted: finalize judges its authority by it.
  const agent = (briefed.agent.roster && briefed.agent.name) || undefined;
  const marked = session.olderForm ? session : updateMarker(session, { fingerprint, agent });
  if (marked !== session || Object.keys(loaded).length > Object.keys(record.loaded ?? {}).length)
    saveSession(scope, { record: { ...record, loaded }, session: marked });
  return fingerprint ?? null;
}

function targetNamed(scope: Scope, given: string): string {
  const refs = scope.store.refs();
  const onRemote = refs.branches.find(({ remote, name }) => given === `${remote}/${name}` && !localBranch(refs, given));
  const name = onRemote?.name ?? given;
  if (!scope.store.isBranchName(name)) {
    throw new MemnyxError(
      "usage",
      `"${given}" is not a branch name.`,
      "Give --for the branch that the pull request comes from.",
    );
  }
  if (name !== refs.defaultBranch) return name;
  const hint = "Give --for the branch that the pull request comes from, or leave it out.";
  throw new MemnyxError("usage", `${name} is the default branch, where the pull request goes.`, hint);
}
