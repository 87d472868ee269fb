import { callerFrom } from "../../agents/caller.js";
import { describeFiles } from "../../git/work-tree.js";
import { daysSince, isOld } from "../../model/entry/decay.js";
import type { Anchor } from "../../model/session/anchor.js";
import { DETACHED, namedBranch } from "../../model/session/marker.js";
import { newest, type SessionSummary } from "../../search/catalog/source-contents.js";
import { isHomeless } from "../../sources/reading/reading.js";
import { isAt, type SessionRecord } from "../../store/journal.js";
import { quoted } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { compareTimes } from "../../text/time.js";
import type { BriefContext } from "../parts/context.js";
import { type BriefSection, plainSection } from "../parts/layout.js";

const ANCHOR_FILES = ["docs/kb/REPLAY_ANCHOR.md", "docs/REPLAY_ANCHOR.md", "REPLAY_ANCHOR.md"];
const SHARE = 0.25;
const MOST_OFFERED = 3;

/** Work that stopped halfway: the session here, those that have nowhere else to go on, and another tool's anchor. */
export async function interruptedSections(context: BriefContext): Promise<BriefSection[]> {
  const { memory, reading, visit } = context;
  if (visit?.how === "fresh") return [];
  const open = memory.sessions.filter(({ state }) => state === "open");
  open.sort((a, b) => Number(b.id === context.session) - Number(a.id === context.session) || newestFirst(a, b));
  const offered: BriefSection[] = [];
  for (const session of open) {
    const record = reading.records.find(({ id }) => id === session.id);
    const section = await sessionSection(context, session, record);
    if (section && section.lines.length > 0) offered.push(section);
  }
  const more = offered.length - MOST_OFFERED;
  const rest = more > 0 ? [`${more} more are open: \`git memnyx status\` lists them.`] : [];
  return [
    ...offered.slice(0, MOST_OFFERED),
    plainSection("Other interrupted sessions", rest),
    ...(await foreignAnchor(context)),
  ];
}

function newestFirst(a: SessionSummary, b: SessionSummary): number {
  return compareTimes(b.startedAt, a.startedAt);
}

async function sessionSection(
  context: BriefContext,
  session: SessionSummary,
  record: SessionRecord | undefined,
): Promise<BriefSection | undefined> {
  const { reading, visit, memory, intent } = context;
  const isHere = record ? isAt(record, reading.here) : session.branch === (reading.here.branch ?? DETACHED);
  const isCurrent = session.id === visit?.session;
  if (isCurrent && visit.how === "opened") return undefined;
  if (!isHere && !(record && isHomeless(reading, record) && (record.entries > 0 || session.anchor))) return undefined;
  const reader = { hasBegun: Boolean(visit || context.session), session: context.session };
  if (!reading.scope.store.ownership.isOffered(session.id, reader)) return undefined;
  // A session that landed while it was open, and that this clone has closed, is over.
  if (!record && reading.scope.journal.has(session.id)) return undefined;

  const entries = memory.from(session.id);
  const task = session.goal ?? session.item ?? session.anchor?.task;
  // A hook opens a session on every new branch. Until something is in it, there is nothing to resume.
  if (!task && !session.anchor && entries.length === 0) return undefined;
  const isOurs = isCurrent ? visit.how === "continued" : !visit && isReadersOwn(context, session, record);
  // With no checkpoint, the reader's own session could tell it only what `git status` does.
  const needsGitState = isHere && (!isOurs || session.anchor);
  const resume = isCurrent ? "It is resumed." : `Resume it: \`git memnyx start --resume ${shellWord(session.id)}\`.`;
  const offer = `${quoted(session.id)} was left open. ${resume} To start fresh: \`git memnyx start --fresh\`.`;
  // The current session's own questions are shown with its other entries.
  const questions = (session.id === context.session ? [] : entries)
    .filter((entry) => entry.kind === "question" && !entry.done)
    .map((entry) => entry.text);
  const anchor: Partial<Anchor> = {
    branch: record?.branch ?? namedBranch(session.branch),
    ...session.anchor,
    // The work tree knows better than a checkpoint, which may be hours old or missing.
    ...(needsGitState && (await gitStateNow(context))),
    task,
    questions: [...(session.anchor?.questions ?? []), ...questions],
  };
  if (!isOurs) return plainSection("Interrupted session", [offer, ...anchorLines(anchor)], SHARE);
  // The head has the branch and the intent.
  const news = { ...anchor, branch: undefined, task: task === intent?.text ? undefined : task };
  return plainSection("Where this session stands", anchorLines(news), SHARE);
}

/**
 * An agent that gives its session's id owns the sessions that it has written to. A person, or an MCP server, gives
 * none. Theirs is the one that they would write to, unless it has been left for a day.
 */
function isReadersOwn(context: BriefContext, session: SessionSummary, record: SessionRecord | undefined): boolean {
  const { env } = context.reading.scope;
  const caller = callerFrom(env.variables)?.sessionId;
  if (caller) return record?.callers.includes(caller) ?? false;
  if (session.id !== context.session) return false;
  const written = context.memory.from(session.id).map(({ time }) => time);
  const times = [Date.parse(session.startedAt), Date.parse(session.anchor?.date ?? ""), ...written];
  return times.some((time) => time && daysSince(time, env.now().getTime()) < 1);
}

async function gitStateNow({ reading, changes }: BriefContext): Promise<Partial<Anchor>> {
  const { uncommitted, ...position } = await reading.history.position(changes.uncommitted);
  return { ...position, ...(uncommitted && { uncommitted: describeFiles(uncommitted) }) };
}

/** The next step comes first, as a small budget may hold nothing more. */
function anchorLines(anchor: Partial<Anchor>): string[] {
  const labelled: [string, string | undefined][] = [
    ["Next step", anchor.next],
    ["Task", anchor.task],
    ["Branch", anchor.branch],
    ["Last commit", anchor.lastCommit],
    ["Uncommitted", anchor.uncommitted],
    ...(anchor.context ?? []).map((text): [string, string] => ["Critical context", text]),
    ...(anchor.questions ?? []).map((text): [string, string] => ["Open question", text]),
    ["Tests", anchor.tests],
    ["Last checkpoint", anchor.date],
  ];
  return labelled.flatMap(([label, value]) => (value ? [`- ${label}: ${quoted(value, 500)}`] : []));
}

async function foreignAnchor({ reading: { scope, files }, memory }: BriefContext): Promise<BriefSection[]> {
  const texts = ANCHOR_FILES.map((path) => ({ path, text: files.text(scope.here.root, path) }));
  const file = texts.find(({ text }) => text !== undefined);
  const [parsed] = file ? await files.parse([{ ...file, format: "anchor" }]) : [];
  // A knowledge base's session entry may hold one too. It stands until the next such entry.
  const latest = newest(memory.sessions.filter(({ foreign }) => foreign));
  const [source, anchor] = parsed?.anchor ? [file?.path, parsed.anchor] : [latest?.id, latest?.anchor];
  const lines = anchor ? anchorLines(anchor) : [];
  if (lines.length === 0) return [];
  const age = { kind: "status", time: Date.parse(anchor?.date ?? "") || undefined } as const;
  const doubt = isOld(age, scope.env.now().getTime()) ? " [possibly stale]" : "";
  const offer = `${source} holds a replay anchor${doubt}. Resume from it, or start fresh: \`git memnyx start --fresh\`.`;
  return [plainSection("Interrupted session", [offer, ...lines], SHARE)];
}
