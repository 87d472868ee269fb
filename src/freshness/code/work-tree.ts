import { lstatSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Env } from "../../env.js";
import { cloneAround } from "../../git/clone-files.js";
import { type IndexedFile, isCheckedOut, trackedFiles } from "../../git/index-files.js";
import type { Repository } from "../../git/repository.js";
import { gitIn } from "../../git/run.js";
import { ignoredAmong } from "../../git/work-tree.js";
import type { Layout } from "../../model/layout.js";
import { type PathHistory, pathHistoryOf } from "../../project/history/path-history.js";
import type { Cache } from "../../store/cache.js";
import { pathWithin } from "../../store/paths.js";
import { onceEach, onceOnly } from "../../text/once.js";
import { type Code, type CodeFile, codeFile, MAX_CODE_BYTES, NO_TRAIL } from "./code.js";
import { trailInGit } from "./git-trail.js";

/** A folder of code. It need not be in a repository. */
export interface WorkTree {
  env: Env;
  root: string;
  repository?: Repository | undefined;
  cache?: Cache | undefined;
  layout?: Layout | undefined;
}

export interface WorkTreeCode extends Code {
  /** Undefined outside the top of a repository, and before its first commit. */
  history: PathHistory | undefined;
}

export function codeInWorkTree({ env, root, repository, cache, layout }: WorkTree): WorkTreeCode {
  const git = () => cloneAround(root) && gitIn(root, env.variables);
  const index = onceOnly(() => {
    const inClone = git();
    return inClone ? trackedFiles(inClone) : [];
  });
  const indexed = (isWanted: (file: IndexedFile) => unknown) =>
    index()
      .filter(isWanted)
      .map(({ path }) => path);
  const has = onceEach((path) => {
    try {
      return lstatSync(isAbsolute(path) ? path : join(root, path), { throwIfNoEntry: false }) !== undefined;
    } catch {
      return false;
    }
  });
  const isIgnored = new Map<string, boolean>();
  const read = onceEach((path) => codeFile(path, bytesOf(root, path)));
  const history = repository?.root === root ? pathHistoryOf(repository, env, cache) : undefined;
  const trail = history ? trailInGit(history, { has, read, memoryFolder: layout?.dir }) : NO_TRAIL;
  return {
    has,
    trackedFiles: onceOnly(() => indexed(() => true)),
    leftOut: onceOnly(() => indexed((file) => !isCheckedOut(file))),
    ignored(paths) {
      const unasked = [...new Set(paths)].filter((path) => !isIgnored.has(path));
      const inClone = unasked.length > 0 ? git() : undefined;
      const ignored = new Set(inClone && ignoredAmong(inClone, unasked));
      for (const path of unasked) isIgnored.set(path, ignored.has(path));
      return paths.filter((path) => isIgnored.get(path));
    },
    read: async (path) => read(path),
    history,
    trail: {
      ...trail,
      filesWithBlob: (start) => indexed(({ blob }) => blob?.startsWith(start)).filter(has),
      earlierText: async (blob) => cache?.readValue<string>(`cited/${blob}`) ?? trail.earlierText(blob),
    },
  };
}

/** An author goes on editing after citing some lines, and git may never see the version that was cited. */
export function keepCitedVersion(cache: Cache, { blob, text }: CodeFile): void {
  cache.writeValue(`cited/${blob}`, text);
  cache.keepNewest("cited", VERSIONS_KEPT);
}

const VERSIONS_KEPT = 100;

function bytesOf(root: string, path: string): Buffer | undefined {
  try {
    const file = pathWithin(root, path);
    const stats = lstatSync(file);
    return stats.isFile() && stats.size <= MAX_CODE_BYTES ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
