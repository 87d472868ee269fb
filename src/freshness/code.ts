import { lstatSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Env } from "../env.js";
import { cloneAround } from "../git/clone-files.js";
import { ignoredAmong } from "../git/ignored.js";
import { fields, gitIn } from "../git/run.js";

/** The code that citations are checked against: a work tree, or a commit. Paths are relative to its top. */
export interface Code {
  /** With a closing slash, the path must be a folder. */
  has(path: string): boolean;
  /** Every file that git tracks. A submodule is listed as one file. */
  trackedFiles(): string[];
  /** Those of the paths that git ignores, or may ignore. They need not exist. */
  ignored(paths: readonly string[]): string[];
}

/** `root` need not be in a repository. */
export function codeInWorkTree({ env, root }: { env: Env; root: string }): Code {
  const git = () => cloneAround(root) && gitIn(root, env.variables);
  return {
    has(path) {
      try {
        return lstatSync(isAbsolute(path) ? path : join(root, path), { throwIfNoEntry: false }) !== undefined;
      } catch {
        return false;
      }
    },
    trackedFiles: () => fields(git()?.ask(["ls-files", "-z"]), "\0"),
    ignored(paths) {
      const inClone = git();
      return inClone ? ignoredAmong(inClone, paths) : [];
    },
  };
}
