import { contentBlocks } from "../../markdown/section-edits.js";
import { sectionPolicy } from "../../merge/basics/policies.js";
import { withoutFullStop } from "../../text/compare.js";
import { today } from "../../text/time.js";
import { asLine, Draft, type Revision } from "../document/draft.js";
import { listedIn } from "../document/listed.js";
import type { ItemPlacement } from "../document/matching.js";
import { isStatement, type PreparedItem, type PreparedPatch } from "../document/patch.js";
import { findPlace, GOAL, HEADINGS, IDENTITY, isTitled, statusPlaces } from "../document/places.js";
import { bumpStamp } from "../document/stamps.js";
import { withoutDashes } from "../document/wording.js";
import { type Capped, type Eviction, enforceCap, wasEvicted } from "../patch/caps.js";
import { mergeItems } from "../patch/items.js";
import { placementOf } from "../patch/revise.js";
import { applyRewrites, setField, withBody } from "../patch/rewrites.js";
import {
  branchName,
  COMMITS_LABEL,
  commitsLine,
  type GitSummary,
  replaceStatus,
  type StatusContext,
} from "../patch/status.js";

export const PROJECT_MEMORY = "PROJECT_MEMORY.md";
export const GOAL_SENTENCES = 3;

interface SchemaSection extends Capped {
  /** Changes without being asked about. */
  volatile?: boolean;
  byName?: boolean;
}

/** The sections of PROJECT_MEMORY.md, in their order. */
export const SCHEMA = {
  goal: { titles: ["Research Question / Goal", ...GOAL] },
  identity: { titles: IDENTITY },
  decisions: { titles: HEADINGS.decision, cap: 15 },
  data: { titles: ["Data Sources"], cap: 10, byName: true },
  tree: { titles: ["Directory Structure"], volatile: true },
  workstreams: { titles: ["Active Workstreams", "Workstreams"], cap: 8, volatile: true, byName: true },
  questions: { titles: ["Open Questions / Blockers", ...HEADINGS.question], cap: 10, volatile: true },
  lessons: { titles: HEADINGS.pitfall, cap: 15 },
  references: { titles: ["External References", "References"], byName: true },
} satisfies Record<string, SchemaSection>;
const SECTIONS: SchemaSection[] = Object.values(SCHEMA);

export const DATA_FILE = /\.(?:csv|tsv|dta|parquet|feather|rds|rdata|sav|xlsx?|jsonl|h5|sqlite)\b/i;
const PROJECT_STATE = /^(active|paused|complete)d?\.?$/i;

interface ProjectMemoryContext extends StatusContext {
  /** The lines of the folder tree, when it is to be refreshed. */
  tree: readonly string[] | undefined;
  /** The archive's list of the entries that caps have moved there. */
  evicted: string;
  /** Whether every path that a text cites exists. */
  verifies(text: string): boolean;
}

/** Applies a patch to PROJECT_MEMORY.md: all of it, or only what concerns the volatile sections. */
export function reviseProjectMemory(
  text: string,
  given: PreparedPatch,
  context: ProjectMemoryContext,
  tier: "volatile" | "all",
): Revision & { evictions: Eviction[] } {
  const { now, policies, wasCarried } = context;
  const isVolatile = (heading: string) => sectionTitled(heading)?.volatile || sectionPolicy(heading) === "replace";
  const permits = (heading: string) => tier === "all" || Boolean(isVolatile(heading));
  const draft = new Draft(text, { permits, wasCarried, order: SECTIONS.map(({ titles }) => titles) });
  const update = inSchemaWording(given);
  applyRewrites(draft, update, SCHEMA.goal.titles);

  const isState = (item: PreparedItem) => isStatement(item) && PROJECT_STATE.test(item.text);
  const stated = update.items.findLast(isState);
  if (stated && !draft.wasCarried(stated.origin)) setState(draft, stated);
  const items = update.items.filter((item) => !isState(item));
  // The schema has no Status section: there, a statement is a workstream's.
  const hasStatus = statusPlaces(draft.document, policies).length > 0;
  if (hasStatus) replaceStatus(draft, items.filter(isStatement), context);
  const placements = items
    .filter((item) => !item.statusOnly && !(hasStatus && isStatement(item)))
    .map((item) => place(item, now))
    .filter(({ item, titles }) => !wasEvicted(draft, sectionTitled(titles[0] ?? ""), item, context.evicted));
  mergeItems(draft, placements, policies);

  const evictions = SECTIONS.flatMap((section) => enforceCap(draft, section, now));
  dropEmptied(draft);
  if (context.tree) refreshTree(draft, context.tree);
  if (context.git) refreshCommits(draft, context.git);
  if (draft.text === text) return { ...draft.revision(text), evictions: [] };
  const updated = bumpStamp(draft.text, "updated", now);
  const stamped = context.verifies(updated) ? bumpStamp(updated, "verified", now) : updated;
  return { ...draft.revision(stamped), evictions };
}

function setState(draft: Draft, { text, origin }: PreparedItem): void {
  const state = PROJECT_STATE.exec(text)?.[1] ?? "";
  setField(draft, "Status", state.charAt(0).toUpperCase() + state.slice(1).toLowerCase());
  draft.carry(["Status"], origin);
}

function sectionTitled(heading: string): SchemaSection | undefined {
  return SECTIONS.find(({ titles }) => isTitled(heading, titles));
}

function inSchemaWording(update: PreparedPatch): PreparedPatch {
  const fields = Object.entries(update.identity ?? {}).map(([field, value]) => [field, withoutDashes(value)]);
  return {
    ...update,
    goal: update.goal && withoutDashes(update.goal),
    identity: Object.fromEntries(fields),
    items: update.items.map((item) => ({
      ...item,
      text: withoutDashes(item.text),
      why: item.why && withoutDashes(item.why),
    })),
  };
}

function place(item: PreparedItem, now: Date): ItemPlacement {
  const placement = placementOf(item);
  const section = item.section === undefined ? sectionOfKind(item) : sectionTitled(item.section);
  if (!section) return placement;
  const isUndated = section === SCHEMA.decisions && !/\d{4}-\d\d|\(see /.test(placement.wording);
  return {
    item,
    titles: section.titles,
    wording: isUndated ? withoutFullStop(placement.wording) : placement.wording,
    suffix: isUndated ? `, dated ${today(now).slice(0, 7)}` : "",
    byName: section.byName,
    leavesWhenDone: section.volatile,
  };
}

function sectionOfKind({ kind, text }: PreparedItem): SchemaSection {
  if (kind === "decision" || kind === "preference") return SCHEMA.decisions;
  if (kind === "question" || kind === "risk") return SCHEMA.questions;
  if (kind === "fact" && DATA_FILE.test(text)) return SCHEMA.data;
  if (kind === "fact" && /https?:\/\//.test(text)) return SCHEMA.references;
  return kind === "fact" || kind === "pitfall" ? SCHEMA.lessons : SCHEMA.workstreams;
}

function dropEmptied(draft: Draft): void {
  for (const { section: title } of draft.changes.filter(({ action }) => action === "removed")) {
    const found = findPlace(draft.document, [title]);
    if (!found || found.section.blocks.length > 0 || found.section.children.length > 0) continue;
    const { start, end } = found.section;
    const next =
      end < draft.document.lines.length ? draft.with({ start, end, lines: [] }) : draft.without({ start, end });
    draft.change(found.trail, "removed", "the empty section", next);
  }
}

/** The workstream that tells of git's latest commits. */
export function recentWork({ branch, commits }: Pick<GitSummary, "branch" | "commits">): string {
  return withoutDashes(`${commitsLine(commits)}. ${branchName(branch)}`);
}

/** Updates the "Recent commits" item. If someone has removed it, it is not added again. */
function refreshCommits(draft: Draft, git: GitSummary): void {
  const isOurs = (trail: string[]) => isTitled(trail[0] ?? "", SCHEMA.workstreams.titles);
  const found = listedIn(draft.document).find(({ trail, text }) => isOurs(trail) && text.startsWith(COMMITS_LABEL));
  if (!found || git.commits.length === 0) return;
  const text = recentWork(git);
  draft.change(found.trail, "updated", text, draft.withRewritten(found, asLine(text)));
}

/** Replaces the folder tree in its code fence. Text around the fence, or in its place, stays. */
function refreshTree(draft: Draft, tree: readonly string[]): void {
  const found = findPlace(draft.document, SCHEMA.tree.titles);
  if (!found || tree.length === 0) return;
  const blocks = contentBlocks(draft.document, found.section);
  const fence = blocks.find(({ type }) => type === "fence");
  if (!fence && blocks.length > 0) return;
  const next = fence
    ? draft.with({ start: fence.start + 1, end: fence.end - 1, lines: tree })
    : withBody(draft.document, found.section, ["```", ...tree, "```"]);
  draft.change(found.trail, "replaced", "the folder tree", next);
}
