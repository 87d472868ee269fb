import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { INSTRUCTION_FILES } from "../../agents/instruction-files.js";
import { countUncommitted, lastChange, subjectsSince } from "../../git/history/activity.js";
import { isShared } from "../../project/scope.js";
import { evictedName } from "../../store/archive.js";
import { readText } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { type DocumentChange, REMOVED_SINCE, type Revision, type Skipped } from "../document/draft.js";
import { requireSound } from "../document/soundness.js";
import { bootstrapProjectMemory } from "../files/bootstrap.js";
import { givesReason, nextRecord, recordOfDecision } from "../files/decision-records.js";
import { INDEX, newLocalMemory, withIndexLine } from "../files/local-memory.js";
import { PROJECT_MEMORY, reviseProjectMemory } from "../files/project-memory.js";
import type { Eviction } from "../patch/caps.js";
import { isTelling } from "../patch/gates.js";
import { reviseDocument } from "../patch/revise.js";
import type { GitSummary, StatusContext } from "../patch/status.js";
import { pathsCitedBy } from "../site/citations.js";
import {
  archiveOf,
  DECISION_FOLDERS,
  type Home,
  homeAt,
  isProjectMemory,
  readRecords,
  STATUS_FILES,
} from "../site/homes.js";
import type { Site } from "../site/site.js";
import { type CarriedMarks, carriedTo } from "./carried.js";
import { folderTree, gather } from "./gather.js";
import type { Decisions, DocumentUpdate, Routing } from "./routing.js";

const RECORDS = "decision records";

/** A text that a file could have. */
export interface ProposedText {
  text: string;
  changes: DocumentChange[];
  evictions?: Eviction[];
  /** To be said once it is written. */
  warnings?: string[];
  carried?: CarriedMarks;
}

export interface Proposal {
  home: Home;
  full: ProposedText;
  /** The part of it that needs no approval. */
  unasked?: ProposedText | undefined;
  /** A file that must exist for this one to be written, as an index line needs what it links to. */
  needs?: string | undefined;
  /** A new decision record, whose number nobody else may take meanwhile. */
  numbered?: boolean;
}

export interface ReconcilePlan {
  proposals: Proposal[];
  skipped: Skipped[];
  stalePaths: string[];
  warnings: string[];
}

interface PatchOrigin {
  /** False for a patch that was handed in: git's commits are then the agent's to tell of. */
  fromSession: boolean;
  statedOn: string | undefined;
  /** Whether it says nothing at all. */
  isBlank: boolean;
  /** Whether to offer anew what an earlier run wrote and someone has removed. */
  again: boolean;
}

/** Memory files are left out of the git state that is written into them, or each run would change it. */
export function memoryPaths({ config, scope }: Site, home?: Home): string[] {
  const ofScope = scope ? [...scope.layout.folders, scope.layout.folded, dirname(scope.layout.durable)] : [];
  const own = home && !home.local ? [home.path] : [];
  const curated = [PROJECT_MEMORY, ...STATUS_FILES, ...INSTRUCTION_FILES, ...DECISION_FOLDERS];
  return [config.dir, config.reconcile.archiveDir, ...curated, ...ofScope, ...own];
}

export function planFiles(site: Site, routing: Routing, source: PatchOrigin): ReconcilePlan {
  const plan: ReconcilePlan = { proposals: [], skipped: [...routing.skipped], stalePaths: [], warnings: [] };
  const earlier = (place: string) => (source.again ? undefined : carriedTo(site, place));
  if (routing.decisions) plan.proposals.push(...planRecords(site, routing.decisions, earlier(RECORDS), plan));
  for (const route of routing.routes) {
    const { home } = route;
    requireSound(home.text ?? "", home.path);
    const git = gitState(site, home, source.fromSession && route.holdsState);
    const { statedOn } = source;
    const context = {
      now: site.env.now(),
      policies: site.config.merge.sections,
      git,
      statedOn,
      wasCarried: earlier(home.path),
    };
    const proposal = isProjectMemory(home)
      ? planProjectMemory(site, route, { context, source, plan })
      : planDocument(site, route, { context, source, plan });
    if (proposal) plan.proposals.push(proposal);
    const text = proposal?.full.text ?? home.text;
    if (home.local && text && (proposal || route.update.items.length > 0))
      plan.proposals.push(...planIndex(site, home, text));
  }
  return plan;
}

function gitState(site: Site, home: Home, withCommits: boolean): GitSummary | undefined {
  const { repository } = site;
  if (!repository) return undefined;
  const ignored = memoryPaths(site, home);
  // A checkout moves a file's mtime, so that serves only where git knows nothing of the file.
  const changed = () => (home.local ? undefined : lastChange(repository, home.path)) ?? statSync(home.file).mtime;
  const commits = withCommits && home.text !== undefined ? subjectsSince(repository, changed(), ignored) : [];
  return {
    branch: repository.branch,
    uncommitted: countUncommitted(repository.git, ignored),
    commits: commits.filter(isTelling),
  };
}

interface Planning {
  context: StatusContext;
  source: PatchOrigin;
  plan: ReconcilePlan;
}

function planDocument(site: Site, { home, update }: DocumentUpdate, { context, plan }: Planning): Proposal | undefined {
  const start = home.text ?? newLocalMemory(site.claudeMemory?.name ?? "");
  const revision = reviseDocument(start, update, context);
  plan.skipped.push(...revision.skipped);
  return revision.text === start ? undefined : { home, full: proposedText(home, revision) };
}

function proposedText({ path }: Home, revision: Revision): ProposedText {
  return { ...revision, carried: { place: path, marks: revision.marks } };
}

function planProjectMemory(site: Site, { home, update }: DocumentUpdate, planning: Planning): Proposal | undefined {
  const { source, plan } = planning;
  const archive = archiveOf(site, home);
  const isNew = !home.text?.replace(/^\uFEFF/, "").trim();
  const start = isNew
    ? bootstrapProjectMemory(gather(site, memoryPaths(site, home), plan.warnings), planning.context.now)
    : (home.text ?? "");
  const context = {
    ...planning.context,
    // Whoever asks for the file anew wants all of it.
    wasCarried: isNew ? undefined : planning.context.wasCarried,
    tree: isNew || (source.isBlank && !source.fromSession) ? undefined : folderTree(site),
    evicted: readText(pathWithin(archive.folder, evictedName(archive))) ?? "",
    verifies: (text: string) => pathsCitedBy(site, home.path, text).every(({ state }) => state === "holds"),
  };
  const revision = reviseProjectMemory(start, update, context, "all");
  const full = proposedText(home, revision);
  plan.skipped.push(...revision.skipped);
  for (const { ref, state } of pathsCitedBy(site, home.path, full.text)) {
    if (state === "gone") plan.stalePaths.push(ref);
    if (state === "unknown")
      plan.warnings.push(`Last verified stays as it is, because this clone cannot check ${ref}.`);
  }
  if (full.text === home.text) return undefined;
  // Where sessions stay on this machine, nothing of one reaches the work tree without a yes.
  if (isNew || (site.scope && !isShared(site.scope))) return { home, full };
  const unasked = reviseProjectMemory(start, update, context, "volatile");
  return { home, full, unasked: unasked.text === start ? undefined : proposedText(home, unasked) };
}

function planRecords(
  site: Site,
  { folder, items: decisions }: Decisions,
  wasCarried: StatusContext["wasCarried"],
  plan: ReconcilePlan,
): Proposal[] {
  const records = decisions.length > 0 ? readRecords(folder) : [];
  return decisions.flatMap((item) => {
    const existing = recordOfDecision(records, item.text);
    if (existing && item.why && !givesReason(existing, item.why)) {
      plan.skipped.push({
        text: item.text,
        reason: `${existing.name} has this decision. Add this reason to it: ${item.why}`,
      });
    }
    if (existing) return [];
    const marks = item.origin ? [item.origin] : [];
    if (marks.some((mark) => wasCarried?.(mark))) {
      plan.skipped.push({ text: item.text, reason: REMOVED_SINCE });
      return [];
    }
    const record = nextRecord(records, item, site.env.now());
    records.push(record);
    const changes = [{ section: "Decision", action: "added" as const, text: item.text }];
    // Planned as new whatever is there, so that a file of the same name is never overwritten.
    const home = { ...homeAt(site, pathWithin(folder, record.name)), text: undefined };
    return [{ home, full: { text: record.text, changes, carried: { place: RECORDS, marks } }, numbered: true }];
  });
}

function planIndex(site: Site, { file }: Home, text: string): Proposal[] {
  const home = homeAt(site, join(dirname(file), INDEX));
  if (home.file === file) return [];
  requireSound(home.text ?? "", home.path);
  const draft = withIndexLine(home.text ?? "# Memory Index\n", basename(file), text);
  if (draft.changes.length === 0) return [];
  return [{ home, full: { text: draft.text, changes: draft.changes }, needs: file }];
}
