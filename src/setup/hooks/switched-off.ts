import { join, resolve } from "node:path";
import type { HookLocation } from "../../delivery/wiring/location.js";
import type { Worktree } from "../../git/repository.js";
import { fields, gitIn } from "../../git/run.js";
import type { RepositoryScope } from "../../project/scope.js";
import { shellWord } from "../../text/shell.js";

/** Why git runs no hook script at a location whose owner is `nobody`, and the commands that change that. */
export function explainNoFolder(
  { env, repository }: RepositoryScope,
  { root }: Worktree,
  { configured }: HookLocation,
): [cause: string, hint: string] {
  const own = join(repository.commonDir, "hooks");
  const then = "then `git memnyx init`.";
  if (configured === undefined)
    return [`${own} is not a folder`, `Run \`mv ${shellWord(own)} ${shellWord(`${own}.off`)}\`, ${then}`];

  const cause = `core.hooksPath is ${configured || "empty"}, which turns hooks off`;
  const shown = gitIn(root, env.variables).ask(["config", "-z", "--show-scope", "--show-origin", "core.hooksPath"]);
  const [level, origin = ""] = fields(shown, "\0");
  if (level === "command") return [cause, `The environment sets it. Unset it there, and run \`git memnyx init\`.`];
  if (level !== "local" && level !== "worktree")
    return [
      cause,
      `To turn them on for this clone alone, run \`git config core.hooksPath ${shellWord(own)}\`, ${then}`,
    ];
  const file = resolve(root, origin.replace(/^file:/, ""));
  const where = file === join(repository.commonDir, "config") ? "" : `--file ${shellWord(file)} `;
  return [cause, `Run \`git config ${where}--unset-all core.hooksPath\`, ${then}`];
}
