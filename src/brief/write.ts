import { callerFrom } from "../agents/caller.js";
import { profileNamed } from "../agents/profiles.js";
import { fingerprintOf, type LoadedEntries, loadedOf } from "../freshness/fingerprint.js";
import { verdictsOn } from "../freshness/verdicts.js";
import { type Identity, withoutGreeting } from "../model/roster.js";
import { isSameItem } from "../model/shared/workstream.js";
import type { Scope } from "../project/scope.js";
import { identityOf } from "../roster/identity.js";
import { isRetired, type SessionSummary, sourceOf } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { currentRecord } from "../sessions/choose.js";
import { readMemory } from "../sources/all.js";
import { hostedMemory } from "../sources/hosted.js";
import { branchChanges, filesToSearchBy } from "../sources/reading/changes.js";
import { citingSubjects } from "../sources/reading/citing-commits.js";
import type { Reading } from "../sources/reading/reading.js";
import { logGiven } from "../store/given-log.js";
import type { SessionRecord } from "../store/journal.js";
import { type Assignment, activeSessionsOn } from "../workstreams/claims.js";
import type { BriefContext, SectionWriter, Visit } from "./parts/context.js";
import { intentOfBranch, statedIntent, subjectOfBranch } from "./parts/intent.js";
import { type BriefSection, fitBrief } from "./parts/layout.js";
import { selectEntries } from "./parts/selection.js";
import { documentSections } from "./sections/documents.js";
import { backgroundSections, leadingSections } from "./sections/entries.js";
import { headOf } from "./sections/head.js";
import { chainSections, lastSessionSections } from "./sections/history.js";
import { interruptedSections } from "./sections/interrupted.js";
import { preflightSections } from "./sections/preflight.js";
import { touchchainSections } from "./sections/touchchain.js";
import { itemIds, workstreamSections } from "./sections/workstreams.js";

export interface BriefOptions {
  /** What the reader is about to do. Default: the goal of the open session, else a guess from the branch. */
  intent?: string | undefined;
  /** The most characters that the text may have. Default: `brief.budget` in the config. */
  budget?: number | undefined;
  /** The agent's name, as the roster has it. */
  agent?: string | undefined;
}

export interface BriefResult {
  text: string;
  agent: Identity;
  /** The ids of the entries that the text shows. */
  entries: string[];
  /** How many entries it leaves out. */
  omitted: number;
  /** A hash of the ids and content that it shows, the open session's own and hosted entries aside. */
  fingerprint: string;
  warnings: string[];
}

/** In the order in which they are printed, and in which they are given room. */
const SECTIONS: readonly SectionWriter[] = [
  interruptedSections,
  workstreamSections,
  workspaceSections,
  touchchainSections,
  preflightSections,
  leadingSections,
  chainSections,
  backgroundSections,
  lastSessionSections,
  documentSections,
];

export async function writeBrief(
  reading: Reading,
  options: BriefOptions,
  visit?: Visit,
): Promise<BriefResult & { loaded: LoadedEntries; work: Assignment | undefined }> {
  const context = await gatherContext(reading, options, visit);
  const { memory, budget, session, identity } = context;
  const sections: BriefSection[] = [];
  for (const write of SECTIONS) sections.push(...(await write(context)));
  reading.files.save();

  const { text, shown, omitted } = fitBrief({ head: headOf(context), sections, totals: memory.sizeByKind() }, budget);
  const entries = shown.map(({ id }) => id);

  const holding = shown.filter((entry) => !isRetired(entry));
  // Finalize uses no network, so it could not tell what became of a hosted entry.
  const loaded = loadedOf(holding.filter((entry) => entry.origin.reach !== "hosted" && sourceOf(entry) !== session));
  return {
    text,
    agent: identity,
    entries,
    omitted,
    fingerprint: fingerprintOf(loaded),
    loaded,
    work: context.work,
    warnings: [
      ...new Set([...(reading.scope.placement?.warnings ?? []), ...memory.warnings, ...reading.files.warnings]),
    ],
  };
}

/** Call it for a brief that its reader gets. */
export function countAsGiven({ apply, stateDir, env }: Scope, { entries }: BriefResult): void {
  apply(() => logGiven(stateDir, entries, env.now().getTime()));
}

async function workspaceSections(context: BriefContext): Promise<BriefSection[]> {
  const { placement } = context.reading.scope;
  return placement ? (await import("./sections/workspace.js")).recapSections(context, placement) : [];
}

async function gatherContext(reading: Reading, options: BriefOptions, visit: Visit | undefined): Promise<BriefContext> {
  const { env, config, here } = reading.scope;
  const changing = branchChanges(reading);
  const budget = options.budget ?? Math.floor(config.brief.budget);
  const record = currentRecord(reading.scope, visit?.session);
  const session = record && (await summaryOf(reading, record));
  const asked = options.intent?.trim() || session?.goal || session?.item;
  const caller = callerFrom(env.variables)?.agent;
  const profile = profileNamed(options.agent ?? "") ?? profileNamed(caller ?? "");
  const name = options.agent ?? session?.agent ?? caller;
  const identity = await identityOf(reading.files, here.root, name, asked);
  const task = withoutGreeting(asked ?? "", identity) || undefined;

  // The user approved sending intents, and not the branch's commit messages or the names of its files.
  const memory = await readMemory(reading, [
    hostedMemory(task ?? subjectOfBranch(reading), identity.name ?? undefined),
  ]);
  const work = session && (await workOf(reading, memory, session));
  const subjects = citingSubjects(reading, memory);
  const changes = await changing;
  // Where .git is read-only, the open session is a file that the journal has never seen.
  const openHere = memory.sessions.find(({ state, branch }) => state === "open" && branch === here.branch);
  const goal = task ?? (record ? undefined : openHere?.goal);
  const intent = goal ? statedIntent(goal) : intentOfBranch(reading, changes);
  const isStated = intent?.isStated ?? false;
  const files = filesToSearchBy(reading, changes.all);
  const selection = selectEntries(
    memory,
    { words: intent?.words, typos: isStated, subjects, files, now: env.now().getTime() },
    { session: record?.id, budget, isStated, reader: profile?.id ?? caller, shownElsewhere: itemIds(memory) },
  );
  const verdicts = await verdictsOn(reading, Object.values(selection.groups).flat());
  const reader = { identity, profile, intent, session: record?.id, visit, work };
  return { ...reader, reading, memory, selection, verdicts, changes, budget };
}

async function workOf(
  reading: Reading,
  memory: Memory,
  { id, workstream, item }: SessionSummary,
): Promise<Assignment | undefined> {
  if (!workstream) return undefined;
  const items = memory.workstreams.find(({ slug }) => slug === workstream)?.items ?? [];
  const others = (await activeSessionsOn(reading, memory, workstream)).filter(({ session }) => session !== id);
  return { workstream, item, isTicked: items.some(({ text, done }) => done && isSameItem(text, item)), others };
}

async function summaryOf({ scope, files }: Reading, { id, text }: SessionRecord): Promise<SessionSummary | undefined> {
  const [parsed] = await files.parse([{ path: scope.layout.session(id), format: "session", text }]);
  return parsed?.session;
}
