import { readerWithGit } from "../git/reader/with-git.js";
import type { Scope } from "../project/scope.js";
import { readMemory } from "../sources/all.js";
import { branchChanges } from "../sources/reading/changes.js";
import { beginReading } from "../sources/reading/reading.js";
import { onceOnly } from "../text/once.js";
import { type ChangedCitation, changedByBranch, refsAbout } from "./branch-changes.js";
import { codeAtFork } from "./code/at-commit.js";
import { isBroken } from "./following/follow.js";
import { refsThatMayBeIn } from "./moved-here.js";
import { withJudge } from "./verdicts.js";

/** The entries whose cited code this branch changes, uncommitted changes included. */
export async function changedOnThisBranch(scope: Scope): Promise<ChangedCitation[]> {
  const { repository, env } = scope;
  if (!repository?.head) return [];
  const { git, head } = repository;
  const reading = beginReading(scope);
  const { all: paths } = await branchChanges(reading);
  if (paths.length === 0) return [];
  const memory = await readMemory(reading);
  return withJudge(reading, async (judge) => {
    const refs = memory.citedRefs();
    const entries = memory.citing([...refsAbout(refs, paths), ...(await refsThatMayBeIn(judge.code, refs, paths))]);
    const base = reading.refs.defaultTips[0]?.tip;
    const fork = onceOnly(() => (base && git.ask(["merge-base", base, head])) || head);
    const before = onceOnly(() => codeAtFork(readerWithGit(repository, env), fork(), paths, judge.code.trail));
    const changes = [];
    judge.prepareFor(entries);
    for (const entry of entries) {
      const { origin } = entry;
      if (origin.reach === "unmerged" || origin.root !== repository.root) continue;
      if (origin.reach !== "ahead" && !(await judge.follow(entry)).some(isBroken)) continue;
      const code = { before: await before(), after: judge.code, outlines: judge.outlines };
      changes.push(...(await changedByBranch(code, entry, await judge.baselines(entry))));
    }
    return changes;
  });
}
