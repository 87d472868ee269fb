import { existsSync } from "node:fs";
import { basename } from "node:path";
import { structuredPatch } from "diff";
import { ignoredAmong } from "../../git/work-tree.js";
import { plainText } from "../../markdown/lines.js";
import { displayPath } from "../../store/paths.js";
import { count } from "../../text/display.js";
import type { DocumentChange } from "../document/draft.js";
import { oversize, type Size, sizeOf } from "../files/sizes.js";
import type { LockedSite, Site } from "../site/site.js";
import type { Proposal, ProposedText } from "./proposals.js";
import { type Written, writeVersion } from "./write.js";

/** A change to one file, as it is shown for approval. */
export interface FileChange {
  /** From the project's root, or in full for a file outside it. */
  path: string;
  created: boolean;
  changes: DocumentChange[];
  /** A unified diff. */
  diff: string;
  before: Size;
  after: Size;
}

export interface FileResult extends FileChange {
  /** `proposed` waits for `yes`. `refused` met someone else's edit, which stands. */
  outcome: "written" | "proposed" | "declined" | "refused";
  /** Why it was refused. */
  reason: string | null;
  /** The prior version. */
  archive: string | null;
  /** The shell command that undoes the write. */
  undo: string | null;
}

export interface Offering {
  site: Site;
  /** True for yes and false for no. Undefined when there is nobody to ask. */
  decide(change: FileChange): Promise<boolean | undefined>;
  /** Whether the volatile sections of PROJECT_MEMORY.md may be written without a yes. */
  mayWriteUnasked: boolean;
  exclusively(write: (site: LockedSite) => Written): Promise<Written>;
  warnings: Set<string>;
}

function describeChange(
  path: string,
  before: string | undefined,
  after: string,
  changes: DocumentChange[],
): FileChange {
  const { hunks } = structuredPatch(path, path, plainText(before ?? ""), plainText(after), "", "", { context: 3 });
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  const diff = [
    ...diffHeader(path, before === undefined),
    ...hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
  ];
  const created = before === undefined;
  return { path, created, changes, diff: diff.join("\n"), before: sizeOf(before ?? ""), after: sizeOf(after) };
}

function diffHeader(path: string, created: boolean): string[] {
  return [`--- ${created ? "/dev/null" : path}`, `+++ ${path}`];
}

/** The same change under another name for its file, in the diff too. */
export function renamed<T extends FileChange>(change: T, path: string): T {
  return {
    ...change,
    path,
    diff: [...diffHeader(path, change.created), ...change.diff.split("\n").slice(2)].join("\n"),
  };
}

/** Asks about one file and writes what may be written. A file whose durable part is not accepted has two results. */
export async function offer(proposal: Proposal, offering: Offering): Promise<FileResult[]> {
  const { home, full, needs } = proposal;
  const unasked = offering.mayWriteUnasked ? proposal.unasked : undefined;
  if (unasked?.text === full.text) return [await write(proposal, full, offering)];

  const isUnasked = (change: DocumentChange) =>
    unasked?.changes.some((one) => JSON.stringify(one) === JSON.stringify(change));
  const asked = full.changes.filter((change) => !isUnasked(change));
  const change = describeChange(home.path, unasked?.text ?? home.text, full.text, asked);
  const answer = needs === undefined || existsSync(needs) ? await offering.decide(change) : undefined;
  if (answer) return [await write(proposal, full, offering)];
  const rest = unwritten(change, answer === undefined ? "proposed" : "declined");
  return unasked ? [await write(proposal, unasked, offering), rest] : [rest];
}

function unwritten(change: FileChange, outcome: FileResult["outcome"], reason: string | null = null): FileResult {
  return { ...change, outcome, reason, archive: null, undo: null };
}

async function write(
  proposal: Proposal,
  version: ProposedText,
  { site, exclusively, warnings }: Offering,
): Promise<FileResult> {
  const { path, text, local } = proposal.home;
  const written = await exclusively((locked) => writeVersion(locked, proposal, version));
  if (written.refusal !== undefined) {
    return unwritten(describeChange(path, text, version.text, version.changes), "refused", written.refusal);
  }
  const archive = written.archive && displayPath(site, written.archive);
  if (written.before !== text) warnings.add(`${path} was changed meanwhile, and the two changes were merged.`);
  for (const warning of version.warnings ?? []) warnings.add(`${path}: ${warning}`);
  if (written.evicted) {
    const moved = count(version.evictions?.length ?? 0, "entry", "entries");
    warnings.add(`A section of ${path} was full: ${moved} moved to ${displayPath(site, written.evicted)}.`);
  }
  if (archive && !local && site.repository && ignoredAmong(site.repository.git, [archive]).length === 0) {
    warnings.add(`Git does not ignore the archive. Add this line to .gitignore: /${site.config.reconcile.archiveDir}/`);
  }
  const excess = oversize(basename(path), written.after, local);
  if (excess) warnings.add(`${path}: ${excess.message} ${excess.hint}`);
  const change = describeChange(path, written.before, written.after, version.changes);
  return { ...change, outcome: "written", reason: null, archive: archive ?? null, undo: written.undo };
}
