import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../env.js";
import { openRepository } from "../git/repository.js";
import { scopeDespiteConfig } from "../project/open/repository.js";
import type { WriteOptions } from "../project/options.js";
import type { RepositoryScope } from "../project/scope.js";
import { readPrivateFiles } from "../sessions/private.js";
import { applierFor } from "../store/dry-run.js";
import { listFolder } from "../store/files.js";
import { count } from "../text/display.js";
import type { SetupResult } from "./init.js";
import { carryOut, isInWorkTree, reportChanges, type SetupChange } from "./plan/changes.js";
import { readLedger, restoreIfUnedited } from "./plan/ledger.js";
import type { SetupPlan } from "./plan/step.js";
import { setupOf } from "./steps.js";

/** The parts of the state folder that can hold the only copy of an entry, or keep a purged one from coming back. */
const MEMORY = ["journal", "journal-closed", "private", "local", "forgotten.json"];

export interface UninstallOptions extends WriteOptions {
  /** Remove memnyx from this clone only, and keep the files that the team has committed. */
  clone?: boolean | undefined;
}

/** Undoes `init`, and keeps all memory. */
export async function uninstall(env: Env, options: UninstallOptions = {}): Promise<SetupResult> {
  const { scope } = await scopeDespiteConfig(openRepository(env), env, options);
  const { steps, mayEditWorkTree } = setupOf(scope, options);
  const plans: SetupPlan[] = [];
  for (const step of steps.toReversed())
    if (mayEditWorkTree || !step.isAllCommitted) plans.push(await step.uninstall(scope));
  const ledger = readLedger(scope);
  const changes = plans
    .flatMap((plan) => plan.changes)
    .filter((change) => mayEditWorkTree || !affectsTeam(scope, change))
    .map((change) => restoreIfUnedited(ledger, change));
  const warnings = [...plans.flatMap((plan) => plan.warnings ?? []), ...journalWarning(scope)];
  applierFor(options)(() => {
    for (const change of changes) carryOut(scope, change);
    for (const folder of ledger.emptyFolders.filter((one) => isInWorkTree(scope, one)))
      mkdirSync(folder, { recursive: true });
    clearState(scope);
  });
  return { changes: reportChanges(scope, changes), warnings };
}

function affectsTeam(scope: RepositoryScope, change: SetupChange): boolean {
  return change.action === "configure" ? change.key === "core.hooksPath" : isInWorkTree(scope, change.path);
}

function journalWarning(scope: RepositoryScope): string[] {
  const sessions = scope.journal.live().filter(({ committed, entries }) => !committed && entries > 0);
  const privates = readPrivateFiles(scope).flatMap(({ entries }) => entries);
  const ids = sessions.map(({ id }) => id).join(", ");
  const kept = [
    ...(sessions.length > 0 ? [`${count(sessions.length, "session")} with entries that no commit holds (${ids})`] : []),
    ...(privates.length > 0 ? [count(privates.length, "private entry", "private entries")] : []),
  ];
  return kept.length > 0
    ? [`Kept in ${scope.stateDir}: ${kept.join(", and ")}. \`init\` brings this memory back.`]
    : [];
}

function clearState({ stateDir }: RepositoryScope): void {
  const names = listFolder(stateDir);
  const toRemove = names.some((name) => MEMORY.includes(name)) ? names.filter((name) => !MEMORY.includes(name)) : [""];
  for (const name of toRemove) rmSync(join(stateDir, name), { recursive: true, force: true });
}
