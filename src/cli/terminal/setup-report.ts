import type { ChangeReport } from "../../setup/plan/changes.js";
import { lines, type Wording } from "./command.js";

const VERBS: Record<ChangeReport["action"], [made: string, planned: string]> = {
  write: ["wrote", "would write"],
  remove: ["removed", "would remove"],
  move: ["moved", "would move"],
  configure: ["set", "would set"],
  unset: ["unset", "would unset"],
  install: ["installed", "would install"],
};

export function describeChanges(changes: readonly ChangeReport[], wording: Wording): string {
  return lines(changes.map(({ action, target }) => `  ${wording(...VERBS[action])} ${target}`));
}
