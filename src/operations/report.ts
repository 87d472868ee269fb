import { basename, relative, resolve } from "node:path";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { acrossScopes, isTop, openScope } from "../project/open/any-scope.js";
import type { WriteOptions } from "../project/options.js";
import type { Scope } from "../project/scope.js";
import { type Attention, attentionIn } from "../report/attention.js";
import type { Report, ScopeReport } from "../report/data.js";
import { describeEntries } from "../report/entries.js";
import { pageOf, REPORT_START } from "../report/html.js";
import { Memory } from "../search/memory.js";
import { readCatalogs } from "../sources/all.js";
import { beginReading } from "../sources/reading/reading.js";
import { readStart, statIfPresent } from "../store/files.js";
import { isInside } from "../store/paths.js";
import { writeAtomically } from "../store/writes.js";
import { shellWord } from "../text/shell.js";
import { today } from "../text/time.js";
import { oldestFirst, statusOf } from "./status.js";

export interface ReportOptions extends WriteOptions {
  /** The file to write, relative to the current folder. Default: one among this clone's caches, where git does not see it. */
  out?: string | undefined;
  /** Also show private entries, and what an agent has noted on this machine. */
  private?: boolean | undefined;
}

export interface ReportResult {
  /** Absolute. */
  path: string;
  /** How many the page has, with those that no longer hold. */
  entries: number;
  /** How many sessions are stranded, entries stale, and pairs of entries disputed or duplicated. */
  attention: { stranded: number; stale: number; disputed: number; duplicated: number };
  warnings: string[];
}

/** Writes one self-contained HTML page about this memory, and at the top of a workspace about each project's too. */
export async function report(env: Env, options: ReportOptions = {}): Promise<ReportResult> {
  const top = await openScope(env, { dryRun: options.dryRun, anywhere: true });
  // `forget` deletes the caches, and so this copy of the entry with them.
  const path = options.out === undefined ? top.cache.pathOf("report.html") : resolve(env.cwd, options.out);
  requireReplaceable(path);

  const hasPrivate = Boolean(options.private);
  const found = await acrossScopes(top, (scope) => reportOn(scope, top, hasPrivate), { dryRun: options.dryRun });
  const scopes = found.results.map(({ scope }) => scope);
  const warnings = [...new Set([...found.warnings, ...found.results.flatMap((result) => result.warnings)])];
  const { root, branch, head } = top.here;
  const about = { name: basename(root), date: today(env.now()), branch, commit: head?.slice(0, 10) };
  const page: Report = { ...about, hasPrivate, warnings, scopes };

  top.apply(() => {
    // Reading a large memory takes a while, and something else may have been saved there since.
    requireReplaceable(path);
    const mode = hasPrivate || options.out === undefined ? 0o600 : undefined;
    writeAtomically(path, () => pageOf(page), { mode });
  });
  const attention = scopes.map(attentionIn);
  const total = (name: keyof Attention) => attention.reduce((sum, one) => sum + one[name].length, 0);
  return {
    path,
    entries: scopes.reduce((sum, { entries }) => sum + entries.length, 0),
    attention: {
      stranded: total("stranded"),
      stale: total("stale"),
      disputed: total("disputed"),
      duplicated: total("duplicated"),
    },
    warnings,
  };
}

function requireReplaceable(path: string): void {
  if (!statIfPresent(path) || readStart(path, REPORT_START.length) === REPORT_START) return;
  const message = `${path} exists and is not a memnyx report, so nothing was written.`;
  throw new MemnyxError("bad-file", message, "Give --out the name of a new file.");
}

async function reportOn(
  scope: Scope,
  top: Scope,
  hasPrivate: boolean,
): Promise<{ scope: ScopeReport; warnings: string[] }> {
  const { sessions, warnings } = await statusOf(scope, {});
  const reading = beginReading(scope);
  // Private entries are not even read, so that nothing which is said of the others can give one away.
  const memory = new Memory(await readCatalogs(reading, [], { alone: scope !== top, shareable: !hasPrivate }));
  return {
    scope: {
      project: isTop(top) ? scope.placement?.slug : undefined,
      program: programFor(scope, top),
      underWay: sessions.sort(oldestFirst).map(({ id, branch, delivery, reason, entries, goal }) => {
        return { id, branch, delivery, reason, entries, goal };
      }),
      ...(await describeEntries(reading, memory)),
    },
    warnings: [...warnings, ...memory.warnings],
  };
}

/** Commands are run where the report was made. */
function programFor(scope: Scope, top: Scope): string {
  const { here, placement } = scope;
  const workspace = placement?.workspace.root ?? here.root;
  const from = (folder: string) => shellWord(relative(top.here.root, folder) || ".");
  const findsWorkspace = isInside(workspace, here.root) || (scope === top && placement?.standing === "external-clone");
  const inWorkspace = findsWorkspace ? "" : ` --workspace ${from(workspace)}`;
  return `${top.store.program}${inWorkspace}${scope === top ? "" : ` -C ${from(here.root)}`}`;
}
