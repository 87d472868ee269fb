import { askForPullRequest } from "../forge/gh.js";
import { listRemotes } from "../git/refs.js";
import type { Finding } from "../model/finding.js";
import type { RepositoryScope } from "../project/scope.js";
import { finding } from "./plan/step.js";

/** Commands say nothing where gh is not in use, so this is the one place that does. */
export function examineGh(scope: RepositoryScope): Finding[] {
  const { repository, env, config } = scope;
  if (listRemotes(repository.git).length === 0) return [];
  const answer = askForPullRequest(repository.root, env.variables, config.gh);
  if (!("reason" in answer)) return [];
  const message = `gh ${answer.reason}, so memnyx does not look up pull requests. It judges by git alone.`;
  const hint =
    "On GitHub, install gh and run `gh auth login`. Elsewhere, `gh.enabled: false` in .memnyxrc ends this notice.";
  return [finding("gh-unavailable", "notice", message, hint)];
}
