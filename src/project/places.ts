import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { agentWorktreeName } from "../agents/profiles.js";
import { sessionId } from "../model/naming.js";
import { isFolder, readText } from "../store/files.js";
import { isAt, type Opening, type Place, type SessionRecord } from "../store/journal.js";
import { readHint, WORKTREE_ID_FILE } from "../store/state.js";
import { createOnce } from "../store/writes.js";
import { dateOf, timestamp } from "../text/time.js";
import type { Checkout, Scope } from "./scope.js";
import type { ScopeWithoutStore } from "./session-store.js";

/** What the last command found, for a hook that should not have to ask git. */
export function rememberedDefaultBranch({ config, stateDir }: ScopeWithoutStore): string | undefined {
  return config.defaultBranch ?? readHint(stateDir, "default-branch");
}

/** `status` asks for each worktree's id many times. */
const worktreeIds = new WeakMap<Checkout, string>();

export function placeOf(scope: ScopeWithoutStore, checkout: Checkout = scope.here): Place {
  return { branch: checkout.branch ?? null, worktree: worktreeIds.get(checkout) ?? worktreeId(scope, checkout) };
}

/** Stays the same when a worktree is moved, and differs when its folder's name is used again. */
function worktreeId(scope: ScopeWithoutStore, checkout: Checkout): string {
  const { journal, env, stateDir } = scope;
  const gitDir = linkedGitDir(scope, checkout);
  if (!gitDir) return ".";
  const file = join(gitDir, WORKTREE_ID_FILE);
  if (!existsSync(file) && isFolder(stateDir)) {
    journal.applyInGitDir(() => createOnce(file, `${basename(gitDir)}-${env.randomHex(6)}`));
  }
  const id = readText(file);
  if (id) worktreeIds.set(checkout, id);
  return id || basename(gitDir);
}

/** Undefined for all but the worktrees that `git worktree add` has made. */
export function linkedGitDir({ stateDir, here }: ScopeWithoutStore, { gitDir }: Checkout = here): string | undefined {
  return gitDir && resolve(gitDir) !== resolve(stateDir, "..") ? gitDir : undefined;
}

/** The checkout that has the session's branch, if one does. */
export function homeOf(scope: Scope, record: SessionRecord): Checkout | undefined {
  const isHome = (checkout: Checkout) => isAt(record, placeOf(scope, checkout));
  return isHome(scope.here) ? scope.here : scope.store.checkouts().find(isHome);
}

export function newOpening(scope: ScopeWithoutStore): Opening {
  const { env, here } = scope;
  const openedAt = timestamp(env.now());
  const id = sessionId(
    dateOf(openedAt),
    { worktreeName: agentWorktreeName(here.root), branch: here.branch },
    env.randomHex(6),
  );
  return { id, openedAt, base: here.head ?? null, ...placeOf(scope) };
}
