import { readBlobs } from "../git/objects.js";
import { fields } from "../git/run.js";
import type { Scope } from "./scope.js";

/** Older stashes are taken for forgotten. */
const STASHES_SEARCHED = 5;

/** Whether a stash has taken changes to this file away. Writing the file meanwhile would make `git stash pop` fail. */
export function isStashed({ repository: { git } }: Scope, path: string): boolean {
  const stashes = fields(git.ask(["log", "-g", `-${STASHES_SEARCHED}`, "--format=%H", "refs/stash", "--"]));
  // A stash's first parent is the commit that it was made on, and its third has the untracked files.
  const versions = readBlobs(
    git,
    stashes.flatMap((stash) => [`${stash}:${path}`, `${stash}^1:${path}`, `${stash}^3:${path}`]),
  );
  return stashes.some(
    (stash) =>
      versions.has(`${stash}^3:${path}`) || versions.get(`${stash}:${path}`) !== versions.get(`${stash}^1:${path}`),
  );
}
