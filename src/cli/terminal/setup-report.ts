import type { ChangeReport } from "../../setup/plan/changes.js";

const VERBS: Record<ChangeReport["action"], [planned: string, done: string]> = {
  write: ["would write", "wrote"],
  remove: ["would remove", "removed"],
  move: ["would move", "moved"],
  configure: ["would set", "set"],
  unset: ["would unset", "unset"],
  install: ["would install", "installed"],
};

export function describeChanges(changes: readonly ChangeReport[], dryRun = false): string[] {
  return changes.map(({ action, target }) => `  ${VERBS[action][dryRun ? 0 : 1]} ${target}`);
}
