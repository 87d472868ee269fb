import { writeSync } from "node:fs";
import { afterCheckout } from "../delivery/git-hooks/after-checkout.js";
import { beforePush } from "../delivery/git-hooks/before-push.js";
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

const GIT_HOOKS: Record<string, (scope: RepositoryScope, args: string[]) => Promise<HookOutcome>> = {
  "post-checkout": (scope, [previous = "", , , lastMove = ""]) => afterCheckout(scope, previous, lastMove),
  "pre-push": (scope, [remote = "origin"]) => prePush(scope, remote),
  "post-merge": async (scope) => (await import("../delivery/git-hooks/after-merge.js")).afterMerge(scope),
};

async function prePush(scope: RepositoryScope, remote: string): Promise<HookOutcome> {
  const outcome = await beforePush(scope, remote, readInput(0, "The list of pushed refs").toString());
  if (outcome.stop || !isShared(scope) || !scope.config.notes.push) return outcome;
  const { syncBeforePush } = await import("../delivery/notes/exchange.js");
  return { lines: [...outcome.lines, ...syncBeforePush(scope, remote)] };
}

export function isGitHook(name: string): boolean {
  return Object.hasOwn(GIT_HOOKS, name);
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
    const outcome = repository && (await GIT_HOOKS[name]?.(await scopeIn(repository, env), args));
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
