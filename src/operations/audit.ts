import {
  disputedEntries,
  duplicates,
  oversized,
  secretsIn,
  staleCitations,
  staleStatuses,
} from "../curation/audit/content.js";
import { readAllMemory } from "../curation/audit/documents.js";
import { type Fixable, type Remedy, warning } from "../curation/audit/findings.js";
import { brokenLinks, completedByUser, completedInProject, sessionDumps } from "../curation/audit/leftovers.js";
import { sessionFindings } from "../curation/audit/sessions.js";
import { openSite, pathFrom, type Site, siteOfScope, withSiteLock } from "../curation/site/site.js";
import { type Env, withProgress } from "../env.js";
import type { Finding } from "../model/finding.js";
import { acrossScopes } from "../project/open/any-scope.js";
import type { WriteOptions } from "../project/options.js";

export interface AuditOptions extends WriteOptions {
  /** Offers each clean-up. */
  fix?: boolean | undefined;
  /** With `fix`, accepts them all. */
  yes?: boolean | undefined;
  /** Asks a person whether to do one. Without it and without `yes`, clean-ups are only proposed. */
  approve?: ((action: string, finding: Finding) => boolean | Promise<boolean>) | undefined;
}

export interface AuditCleanup {
  rule: string;
  path: string | null;
  action: string;
  /** `refused`: what was found has changed since. */
  outcome: "done" | "proposed" | "declined" | "refused";
}

export interface AuditResult {
  /** What is left after the clean-ups. */
  findings: Finding[];
  cleanups: AuditCleanup[];
}

/**
 * Looks over all of a project's memory, and at the top of a workspace each project's too, for what has gone stale,
 * grown too long or been left behind.
 */
export async function audit(env: Env, options: AuditOptions = {}): Promise<AuditResult> {
  const { site, top } = await openSite(env, options);
  const result: AuditResult = { findings: [], cleanups: [] };
  async function fixOrList(own: Site, found: readonly Fixable[]): Promise<void> {
    for (const { remedy, ...about } of found) {
      const finding = { ...about, path: about.path && pathFrom(site, own, about.path) };
      const cleanup = options.fix && remedy ? await offer(own, finding, remedy, options) : undefined;
      if (cleanup) result.cleanups.push(cleanup);
      if (cleanup?.outcome !== "done") result.findings.push(finding);
    }
  }
  const auditSite = async (own: Site) => fixOrList(own, await examine(own));
  if (top) {
    const { warnings } = await acrossScopes(top, async (one) => auditSite(siteOfScope(one)), options);
    result.findings.push(...warnings.map((message) => warning("unreadable", null, null, message, "")));
  } else await auditSite(site);
  await fixOrList(site, completedByUser(site));
  return result;
}

async function examine(site: Site): Promise<Fixable[]> {
  const ofSessions = site.scope ? await sessionFindings(site.scope) : [];
  const memory = await readAllMemory(site);
  const found = [
    ...ofSessions,
    ...memory.unread.map((message) => warning("unreadable", null, null, message, "")),
    ...(await staleCitations(site, memory)),
    ...duplicates(site, memory),
    ...disputedEntries(site, memory),
    ...sessionDumps(memory.documents),
    ...completedInProject(site),
  ];
  for (const document of withProgress(memory.documents, "examining files", site.env.progress)) {
    found.push(...staleStatuses(site, document), ...oversized(document), ...brokenLinks(site, document));
  }
  return found
    .concat(await secretsIn(site, memory.documents))
    .sort((a, b) => (a.path ?? "").localeCompare(b.path ?? "", "en") || (a.line ?? 0) - (b.line ?? 0));
}

async function offer(site: Site, finding: Finding, remedy: Remedy, options: AuditOptions): Promise<AuditCleanup> {
  const cleanup = { rule: finding.rule, path: finding.path, action: remedy.action };
  const answer = await site.apply(() => options.yes || options.approve?.(remedy.action, finding));
  if (!answer) return { ...cleanup, outcome: answer === undefined ? "proposed" : "declined" };
  return { ...cleanup, outcome: (await withSiteLock(site, remedy.apply)) ? "done" : "refused" };
}
