import type { Config } from "../../config/config.js";
import { loadConfig } from "../../config/load.js";
import type { Env } from "../../env.js";
import { MemnyxError } from "../../errors.js";
import { type CiPullRequest, ciPullRequest, FULL_HISTORY } from "../../forge/ci.js";
import { openReader } from "../../git/reader/open.js";
import type { HistoryReader } from "../../git/reader/reader.js";
import type { Refs } from "../../git/refs.js";
import { isShallow } from "../../git/shallow.js";
import { type Layout, layoutIn } from "../../model/layout.js";
import { Cache } from "../../store/cache.js";
import { skipChange } from "../../store/dry-run.js";
import { isFolder } from "../../store/files.js";
import { Journal } from "../../store/journal.js";
import { localMemoryOf, readHint, stateDirOf } from "../../store/state.js";

/** The clone in which a check runs. */
export interface CheckedClone {
  env: Env;
  reader: HistoryReader;
  refs: Refs;
  config: Config;
  layout: Layout;
  journal: Journal;
  /** It is read, and never written. */
  cache: Cache;
  ci: CiPullRequest | undefined;
}

export async function openClone(env: Env): Promise<CheckedClone> {
  const reader = await openReader(env);
  const stateDir = stateDirOf(reader);
  if (isFolder(localMemoryOf(stateDir))) {
    const message = "This clone keeps its memory to itself (--local), so no pull request carries any.";
    throw new MemnyxError("usage", message, "Run `check` in a clone that shares its memory.");
  }
  const cache = new Cache(stateDir, skipChange);
  const config = await loadConfig(reader.root, cache);
  const remembered = readHint(stateDir, "default-branch");
  const refs = await reader.refs({ configured: config.defaultBranch, remembered });
  const journal = new Journal(stateDir, skipChange);
  return { env, reader, refs, config, layout: layoutIn(config.dir), journal, cache, ci: ciPullRequest(env.variables) };
}

/** How to get the history that this clone lacks. */
export function historyHint(clone: CheckedClone): string {
  if (clone.ci) return FULL_HISTORY[clone.ci.system];
  const fetch = isShallow(clone.reader)
    ? "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
    : "git fetch";
  return `Run \`${fetch}\`, or name the base with --base. In CI, check out all history (fetch-depth: 0, GIT_DEPTH: 0).`;
}
