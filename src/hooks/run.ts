import { writeSync } from "node:fs";
import { afterCheckout } from "../delivery/git-hooks/after-checkout.js";
import { beforePush, unlessSecret } from "../delivery/git-hooks/before-push.js";
import type { HookOutcome } from "../delivery/git-hooks/outcome.js";
import { createEnv, type Env } from "../env.js";
import { toMemnyxError } from "../errors.js";
import { findRepository, type Repository } from "../git/repository.js";
import { scopeIn } from "../project/open/repository.js";
import { isShared, type RepositoryScope } from "../project/scope.js";
import { readInput } from "../store/files.js";
import { recordHookFault, stateDirOf } from "../store/state.js";
import { oneLine, printable } from "../text/display.js";
import { repositoryFromShim } from "./places.js";

type GitHooks = Record<string, (scope: RepositoryScope, args: string[]) => Promise<HookOutcome>>;

/** With `--local`, no session travels. The repository may still have the team's memory, which a push can carry. */
const LOCAL_HOOKS: GitHooks = {
  "post-checkout": (scope, [previous = "", , , lastMove = ""]) => afterCheckout(scope, previous, lastMove),
  "pre-push": (scope, [remote = "origin"]) => unlessSecret(scope, remote, pushedRefs()),
};

const SHARED_HOOKS: GitHooks = {
  ...LOCAL_HOOKS,
  "pre-push": (scope, [remote = "origin"]) => prePush(scope, remote),
  "post-merge": async (scope) => (await import("../delivery/git-hooks/after-merge.js")).afterMerge(scope),
};

function hooksOf(scope: RepositoryScope): GitHooks {
  return isShared(scope) ? SHARED_HOOKS : LOCAL_HOOKS;
}

function pushedRefs(): string {
  return readInput(0, "The list of pushed refs").toString();
}

async function prePush(scope: RepositoryScope, remote: string): Promise<HookOutcome> {
  const outcome = await beforePush(scope, remote, pushedRefs());
  if (outcome.stop || !scope.config.notes.push) return outcome;
  const { syncBeforePush } = await import("../delivery/notes/exchange.js");
  return { lines: [...outcome.lines, ...syncBeforePush(scope, remote)] };
}

export function isGitHook(name: string): boolean {
  return Object.hasOwn(SHARED_HOOKS, name);
}

/** Whether git should stop. A fault of ours never stops it: that is one line, and a record for `doctor`. */
export async function runGitHook(
  name: string,
  args: string[],
  descriptor: number,
  env: Env = createEnv(),
): Promise<boolean> {
  // Setting up process.stdout would cost a hook some milliseconds.
  const say = (line: string) => writeSync(descriptor, `memnyx: ${printable(line)}\n`);
  let repository: Repository | undefined;
  try {
    repository = repositoryFromShim(env) ?? findRepository(env);
    const scope = repository && (await scopeIn(repository, env));
    const outcome = scope && (await hooksOf(scope)[name]?.(scope, args));
    for (const line of outcome?.lines ?? []) say(line);
    return outcome?.stop ?? false;
  } catch (thrown) {
    const { message } = toMemnyxError(thrown);
    say(`the ${name} hook was skipped. ${oneLine(message)} \`git memnyx doctor\` says more.`);
    if (env.variables.MEMNYX_DEBUG && thrown instanceof Error) say(thrown.stack ?? "");
    if (repository) recordHookFault(stateDirOf(repository), `${name}: ${oneLine(message)}`);
    return false;
  }
}
