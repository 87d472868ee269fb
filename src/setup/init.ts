import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { openRepository } from "../git/repository.js";
import { scopeIn } from "../project/open/repository.js";
import { foundPlaces } from "../sources/all.js";
import type { FoundPlace } from "../sources/found/places.js";
import { beginReading } from "../sources/reading/reading.js";
import { applierFor } from "../store/dry-run.js";
import { withLock } from "../store/lock.js";
import { lockPath, writeHint } from "../store/state.js";
import { type ChangeReport, carryOutAll, reportChanges } from "./plan/changes.js";
import { recordChanges } from "./plan/ledger.js";
import type { InitOptions, SetupPlan } from "./plan/step.js";
import { type CommitAdvice, commitAdvice } from "./plan/to-commit.js";
import { setupOf } from "./steps.js";

export interface SetupResult {
  changes: ChangeReport[];
  warnings: string[];
}

export interface InitResult extends SetupResult {
  /** One line for each area in which something changed. */
  summary: { area: string; text: string }[];
  commit: CommitAdvice;
  /** The memory that the repository has already, the largest first. */
  found: FoundPlace[];
}

/** Sets a repository up, or a clone of one that is. It commits nothing, and a second run changes nothing. */
export async function init(env: Env, options: InitOptions = {}): Promise<InitResult> {
  const repository = openRepository(env);
  const scope = await scopeIn(repository, env, options);
  const { steps, mayEditWorkTree } = setupOf(scope, options);
  const needsWorkTree = options.husky ? "--husky" : options.ci && "--ci";
  if (needsWorkTree && !mayEditWorkTree) {
    const message = `${needsWorkTree} writes files to commit, which ${options.clone ? "--clone" : "--local"} rules out.`;
    throw new MemnyxError("usage", message, `Leave out ${needsWorkTree}.`);
  }

  // Every step plans before any writes, so that one which refuses leaves nothing half set up.
  const plans: (SetupPlan & { area: string })[] = [];
  for (const step of steps)
    plans.push({ area: step.area, ...(await step.install({ scope, options, mayEditWorkTree })) });
  const changes = plans.flatMap((plan) => plan.changes);
  await applierFor(options)(async () => {
    await withLock(lockPath(scope.stateDir), () => {
      recordChanges(scope, changes);
      carryOutAll(scope, changes);
    });
    writeHint(scope.stateDir, "dir", scope.layout.dir);
    // A repository with no remote and an uncommon name for its default branch is most likely on that branch now.
    const { defaultBranch = repository.branch } = scope.store.refs();
    if (defaultBranch) writeHint(scope.stateDir, "default-branch", defaultBranch);
  });
  const commit =
    mayEditWorkTree && changes.length > 0 ? commitAdvice(scope, changes) : { command: null, leftOut: null };
  return {
    changes: reportChanges(scope, changes),
    warnings: [...plans.flatMap(({ warnings }) => warnings ?? []), ...(commit.leftOut ? [commit.leftOut] : [])],
    summary: plans.flatMap(({ area, changes, summary }) =>
      changes.length > 0 && summary ? [{ area, text: summary }] : [],
    ),
    commit,
    found: await foundPlaces(beginReading(scope)),
  };
}
