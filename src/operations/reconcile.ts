import { textsIn } from "../agents/json-values.js";
import type { Skipped } from "../curation/document/draft.js";
import { hasRewrites, type PreparedPatch } from "../curation/document/patch.js";
import { GOAL_SENTENCES } from "../curation/files/project-memory.js";
import { applyGates, type Flag, type Proof } from "../curation/patch/gates.js";
import { parsePatch } from "../curation/patch/patch-schema.js";
import { type FileChange, type FileResult, type Offering, offer, renamed } from "../curation/reconcile/offer.js";
import { memoryPaths, planFiles, type ReconcilePlan } from "../curation/reconcile/proposals.js";
import { NOTHING_RECORDED, type Recorded, readRecorded } from "../curation/reconcile/recorded.js";
import { route, routeTo } from "../curation/reconcile/routing.js";
import { recordedFor } from "../curation/reconcile/touched.js";
import { missingEvidence } from "../curation/site/citations.js";
import { namedHome } from "../curation/site/homes.js";
import { openSite, pathFrom, requireProjectRoot, type Site, siteOfScope, withSiteLock } from "../curation/site/site.js";
import type { Env } from "../env.js";
import { countUncommitted } from "../git/history/activity.js";
import { requireNoSecret } from "../model/secrets.js";
import { acrossScopes } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { sentencesOf } from "../text/sentences.js";

export type { FileChange, FileResult } from "../curation/reconcile/offer.js";

export type ReconcileQuestion =
  | { type: "outside-git"; root: string }
  /** `flagged` has the doubts about the items that this change holds. */
  | { type: "change"; change: FileChange; flagged: Flag[] };

export interface ReconcileOptions extends SessionOptions {
  /** The document to bring up to date. Without one, each item is routed to its home. */
  file?: string | undefined;
  /** A parsed value, which is checked against `patchSchema`. Without one, the session and git supply the patch. */
  patch?: unknown;
  /** Accepts every change. */
  yes?: boolean | undefined;
  /** Writes the items that the gates flag, too. */
  keepFlagged?: boolean | undefined;
  /** Offers anew what an earlier run wrote from the session and someone has removed since. */
  again?: boolean | undefined;
  /** Asks a person. Without it and without `yes`, changes are only proposed. */
  approve?: ((question: ReconcileQuestion) => boolean | Promise<boolean>) | undefined;
}

export interface ReconcileResult {
  root: string;
  /** The session that the patch was built from. */
  session: string | null;
  /** Empty when there is nothing to change. */
  files: FileResult[];
  flagged: Flag[];
  skipped: Skipped[];
  /** Homes that the project lacks. */
  suggestions: string[];
  /** The paths that PROJECT_MEMORY.md cites and that do not exist. */
  stalePaths: string[];
  warnings: string[];
}

/**
 * Brings the curated documents of one project up to date, and at the top of a workspace those of each touched project,
 * each by itself. It never prompts, stages or commits.
 */
export async function reconcile(env: Env, options: ReconcileOptions = {}): Promise<ReconcileResult> {
  const given = options.patch === undefined ? undefined : parsePatch(options.patch);
  const { site, top } = await openSite(env, options);
  requireProjectRoot(site);
  const recorded = given ? NOTHING_RECORDED : await readRecorded(site.scope, options.session);
  if (!top || given || options.file !== undefined) return reconcileSite(site, recorded, given, options);
  const { results, warnings } = await acrossScopes(
    top,
    async (scope) => {
      const share = await recordedFor(scope, { top, recorded });
      if (!share) return [];
      const own = siteOfScope(scope);
      requireProjectRoot(own);
      return [await reconcileSite(own, share, undefined, { ...options, approve: askingFor(site, own, options) })];
    },
    options,
  );
  return combined(site.root, results.flat(), warnings);
}

/** Whoever is asked must see which project's file it is. */
function askingFor(top: Site, own: Site, { approve }: ReconcileOptions): ReconcileOptions["approve"] {
  if (!approve) return undefined;
  return (question) => {
    if (question.type !== "change") return approve(question);
    return approve({ ...question, change: renamed(question.change, pathFrom(top, own, question.change.path)) });
  };
}

/** As one result, with each project's files named from the top of the workspace. */
function combined(root: string, results: readonly ReconcileResult[], warnings: readonly string[]): ReconcileResult {
  const named = (one: ReconcileResult, path: string) => pathFrom({ root }, one, path);
  const said = (one: ReconcileResult, text: string) => (one.root === root ? text : `${named(one, ".")}: ${text}`);
  return {
    root,
    session: results[0]?.session ?? null,
    files: results.flatMap((one) => one.files.map((file) => renamed(file, named(one, file.path)))),
    flagged: results.flatMap(({ flagged }) => flagged),
    skipped: results.flatMap(({ skipped }) => skipped),
    suggestions: results.flatMap((one) => one.suggestions.map((text) => said(one, text))),
    stalePaths: results.flatMap((one) => one.stalePaths.map((path) => named(one, path))),
    warnings: [...warnings, ...results.flatMap((one) => one.warnings.map((text) => said(one, text)))],
  };
}

async function reconcileSite(
  site: Site,
  recorded: Recorded,
  given: PreparedPatch | undefined,
  options: ReconcileOptions,
): Promise<ReconcileResult> {
  const update = given ?? { items: recorded.items };
  await requireNoSecret(textsIn(update).join("\n"), site.config.secrets.allow);
  const { passed, flags } = applyGates(update.items, proofFor(site, update, recorded), options.keepFlagged ?? false);

  // A dry run asks nobody, and takes no answer for a yes.
  const { yes, approve } =
    site.apply(() => ({ yes: options.yes, approve: options.yes ? undefined : options.approve })) ?? {};
  const isTrusted =
    site.repository !== undefined || options.yes || (await approve?.({ type: "outside-git", root: site.root }));
  const warnings = new Set<string>();
  const offering: Omit<Offering, "exclusively"> = {
    site,
    warnings,
    mayWriteUnasked: site.apply(() => Boolean(isTrusted)) ?? false,
    async decide(change) {
      if (!approve) return yes || undefined;
      const flagged = flags.filter(({ text, heldBack }) => !heldBack && change.diff.includes(text));
      return Boolean(isTrusted) && approve({ type: "change", change, flagged });
    },
  };

  async function planAndWrite(exclusively: Offering["exclusively"]): Promise<ReconcileResult> {
    const gated = { ...update, items: passed };
    const routing =
      options.file === undefined ? route(site, gated) : routeTo(namedHome(site, options.file), gated, !given);
    const isBlank = passed.length === 0 && !hasRewrites(update);
    const plan = planFiles(site, routing, {
      fromSession: !given,
      statedOn: recorded.statedOn,
      isBlank,
      again: options.again ?? false,
    });
    await requireNoNewSecret(site, plan);
    const files: FileResult[] = [];
    for (const proposal of plan.proposals) files.push(...(await offer(proposal, { ...offering, exclusively })));
    if (!isTrusted && files.length > 0) warnings.add(`${site.root} is not in a git repository.`);
    if (sentencesOf(update.goal ?? "").length > GOAL_SENTENCES) {
      warnings.add(`The goal has more than ${GOAL_SENTENCES} sentences. Consider shortening it.`);
    }
    return {
      root: site.root,
      session: recorded.session ?? null,
      files,
      flagged: flags,
      skipped: plan.skipped,
      suggestions: routing.suggestions,
      stalePaths: plan.stalePaths,
      warnings: [...plan.warnings, ...warnings],
    };
  }
  // Nobody should wait for the lock while a person reads a diff. With nobody to ask, two runs simply take turns.
  if (approve) return planAndWrite((write) => withSiteLock(site, write));
  return withSiteLock(site, (locked) => planAndWrite(async (write) => write(locked)));
}

function proofFor(site: Site, { items }: PreparedPatch, { base }: Recorded): Proof {
  const { repository } = site;
  const atBase = repository !== undefined && base !== undefined && base === repository.head;
  return {
    missing: missingEvidence(
      site,
      items.flatMap(({ evidence = [] }) => evidence),
    ),
    nothingChanged: atBase && countUncommitted(repository.git, memoryPaths(site)) === 0,
  };
}

/** Commit subjects and a README reach the documents too. */
async function requireNoNewSecret({ config }: Site, { proposals }: ReconcilePlan): Promise<void> {
  for (const { home, full } of proposals) {
    const present = new Set(home.text?.split("\n"));
    const added = full.text.split("\n").map((line) => (present.has(line) ? "" : line));
    await requireNoSecret(added.join("\n"), config.secrets.allow, `The proposed ${home.path}`);
  }
}
