import { join } from "node:path";
import { withProgress } from "../../env.js";
import { confirmOrSupersede } from "../../freshness/branch-changes.js";
import { citedPaths, type Followed } from "../../freshness/following/follow.js";
import { type Judge, withJudge } from "../../freshness/verdicts.js";
import type { Finding } from "../../model/finding.js";
import { isRetired, type MemoryEntry } from "../../search/catalog/source-contents.js";
import { displayPath } from "../../store/paths.js";
import { privateMemoryOf } from "../../store/state.js";
import { groupBy } from "../../text/groups.js";
import type { Site } from "../site/site.js";
import type { AllMemory } from "./documents.js";
import { warning } from "./findings.js";

/**
 * The entries that the code or a revert speaks against. A path that does not exist has a rule of its own, unless it is
 * `accountedFor`: the code that its entry cites there has moved, or the entry was confirmed without it.
 */
export async function judgeEntries(
  site: Site,
  { entries, reading }: AllMemory,
): Promise<{ findings: Finding[]; accountedFor(file: string, line: number, path: string): boolean }> {
  const findings: Finding[] = [];
  const here = entries.filter((entry) => ["here", "private"].includes(entry.origin.reach) && !isRetired(entry));
  const gonePaths = new Map<MemoryEntry, string[]>();
  async function judgeAll(judge: Judge): Promise<void> {
    judge.prepareFor(here);
    for (const entry of withProgress(here, "following citations", site.env.progress)) {
      const { line } = entry;
      const followed = await judge.follow(entry);
      const gone = followed.filter((one) => one.state === "gone" && isReportedAsPath(judge, entry, one));
      gonePaths.set(
        entry,
        gone.map(({ path }) => path),
      );
      const reason = judge.contradiction(
        entry,
        followed.filter((one) => !gone.includes(one)),
      );
      const path = fileOf(site, entry);
      if (reason)
        findings.push(
          warning(
            "cited-code-changed",
            path,
            line,
            `Entry ${entry.id} may no longer hold: ${reason}.`,
            confirmOrSupersede(entry),
          ),
        );
    }
  }
  if (reading) await withJudge(reading, judgeAll);

  const byFile = groupBy(here, ({ origin }) => origin.path);
  function accountedFor(file: string, line: number, path: string): boolean {
    const entry = byFile
      .get(file)
      ?.filter((one) => one.line <= line)
      .sort((a, b) => b.line - a.line)[0];
    const isCited = entry?.citations.some(({ ref, form }) => ref === path && form === "path");
    return Boolean(entry && isCited && gonePaths.get(entry)?.includes(path) === false);
  }
  return { findings, accountedFor };
}

function isReportedAsPath({ code }: Judge, { citations, origin }: MemoryEntry, { path }: Followed): boolean {
  return citedPaths(code, citations, origin.path).some(({ ref, state }) => ref === path && state === "gone");
}

/** An entry's file as findings name it. */
export function fileOf(site: Site, { origin: { format, path } }: MemoryEntry): string {
  return format === "private" && site.scope
    ? displayPath(site, join(privateMemoryOf(site.scope.stateDir), path))
    : path;
}
