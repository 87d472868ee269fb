import { join, relative, sep } from "node:path";
import { configPathsIn } from "../../config/load.js";
import { attempt } from "../../errors.js";
import { fields } from "../../git/run.js";
import { ignoredAmong } from "../../git/work-tree.js";
import { readmeIn } from "../../model/layout.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { displayPath } from "../../store/paths.js";
import { realPathOf } from "../../store/probes.js";
import { count } from "../../text/display.js";
import { shellWord } from "../../text/shell.js";
import { isInWorkTree, type SetupChange } from "./changes.js";
import { readLedger } from "./ledger.js";

/** How to commit the files of the set-up that no commit has yet. */
export interface CommitAdvice {
  /** A shell command. Null when there is nothing for it to commit. */
  command: string | null;
  /** A warning about the files that git ignores. The command leaves them out, as they may hold private settings too. */
  leftOut: string | null;
}

/** Call it once the changes are made. What an earlier `init` wrote counts too, while it is as it was left. */
export function commitAdvice(scope: RepositoryScope, changes: readonly SetupChange[]): CommitAdvice {
  const { git } = scope.repository;
  const earlier = Object.entries(readLedger(scope).files)
    .filter(([path, { after }]) => isInWorkTree(scope, path) && after === attempt(() => readText(path)).value)
    .map(([path]) => path);
  const written = changes.flatMap((change) => {
    if (change.action === "configure" || change.action === "install") return [];
    return change.action === "move" ? [change.path, change.to] : [change.path];
  });
  // The user may have written a config, and moved the memory folder to where it says.
  const byHand = [
    ...configPathsIn(scope.here.root).filter((path) => path !== "package.json"),
    readmeIn(scope.layout.dir),
  ].map((path) => join(scope.here.root, path));
  const paths = [...new Set([...earlier, ...written, ...byHand])]
    .filter((path) => isInWorkTree(scope, path) && !/lefthook-local\.\w+$/.test(path))
    .map((path) => displayPath(scope.here, path));
  const removed = changes.flatMap((change) => (change.action === "remove" ? displayPath(scope.here, change.path) : []));
  const ignored = ignoredAmong(git, paths).filter((path) => !removed.includes(path));
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"];
  const changed =
    paths.length > 0 ? fields(git.ask([...status, ...paths.map((path) => `:(literal)${path}`)]), "\0") : [];
  const toAdd = changed.map((line) => line.slice(3));
  const leftOut = ignored.length > 0 ? describeIgnored(scope, ignored) : null;
  if (toAdd.length === 0) return { command: null, leftOut };
  // git refuses even a tracked file in an ignored folder.
  const needsForce = git.ask(["check-ignore", "--no-index", "--", ...toAdd]) !== undefined;
  return { command: `${addCommand(scope, toAdd, needsForce)} && git commit -m "chore: set up memnyx"`, leftOut };
}

function describeIgnored(scope: RepositoryScope, ignored: readonly string[]): string {
  const need = `git ignores ${count(ignored.length, "file")} that teammates and new worktrees need.`;
  return `${need} If nothing private is there, run this before you commit:\n  ${addCommand(scope, ignored, true)}`;
}

/** The paths are written for the folder that the user is in. */
function addCommand({ env, here }: RepositoryScope, paths: readonly string[], force: boolean): string {
  const cwd = realPathOf(env.cwd) ?? env.cwd;
  const words = paths.map((path) => shellWord(relative(cwd, join(here.root, path)).replaceAll(sep, "/")));
  return `git add ${force ? "-f " : ""}${words.join(" ")}`;
}
