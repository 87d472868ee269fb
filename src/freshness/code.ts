import { lstatSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Env } from "../env.js";
import { cloneAround } from "../git/clone-files.js";
import { ignoredAmong } from "../git/ignored.js";
import { gitIn } from "../git/run.js";

/** The code that citations are checked against: a work tree, or a commit. Paths are relative to its top. */
export interface Code {
  /** With a closing slash, the path must be a folder. */
  has(path: string): boolean;
  /** Every file that git tracks. A submodule is listed as one file. */
  trackedFiles(): string[];
  /** The tracked files that a sparse checkout leaves out of the work tree. */
  leftOut(): string[];
  /** Those of the paths that git ignores, or may ignore. They need not exist. */
  ignored(paths: readonly string[]): string[];
}

/** `root` need not be in a repository. */
export function codeInWorkTree({ env, root }: { env: Env; root: string }): Code {
  const git = () => cloneAround(root) && gitIn(root, env.variables);
  let index: string | undefined;
  // Each file follows a letter and a space. The letter is S for one that is left out.
  const indexed = (pattern: RegExp) => {
    index ??= `\0${git()?.ask(["ls-files", "-z", "-t"]) ?? ""}`;
    return index.match(pattern) ?? [];
  };
  return {
    has(path) {
      try {
        return lstatSync(isAbsolute(path) ? path : join(root, path), { throwIfNoEntry: false }) !== undefined;
      } catch {
        return false;
      }
    },
    trackedFiles: () => indexed(/(?<=\0. )[^\0]+/g),
    leftOut: () => indexed(/(?<=\0S )[^\0]+/g),
    ignored(paths) {
      const inClone = git();
      return inClone ? ignoredAmong(inClone, paths) : [];
    },
  };
}
