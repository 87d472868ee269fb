import { writeSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { afterCheckout } from "../delivery/git-hooks/after-checkout.js";
import { beforePush } from "../delivery/git-hooks/before-push.js";
import type { HookOutcome } from "../delivery/git-hooks/outcome.js";
import { createEnv, type Env } from "../env.js";
import { toMemnyxError } from "../errors.js";
import { findRepository, type Repository, repositoryFrom } from "../git/repository.js";
import { scopeIn } from "../project/open/repository.js";
import { isShared, type RepositoryScope } from "../project/scope.js";
import { isFolder, readInput } from "../store/files.js";
import { recordHookFault, stateDirOf } from "../store/state.js";
import { oneLine, printable } from "../text/display.js";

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

/** The first three lines are paths, which may be relative. Undefined places make the caller ask git. */
function placesFromShim({ variables, cwd }: Env): string[] {
  const lines = variables.MEMNYX_PLACES?.split("\n") ?? [];
  const paths = lines.slice(0, 3).map((path) => (path && !isAbsolute(path) ? resolve(cwd, path) : path));
  // A shell on Windows may spell a path in a way that means another place to Node.
  return paths.every(isFolder) ? [...paths, ...lines.slice(3)] : [];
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
    repository = repositoryFrom(placesFromShim(env), env) ?? findRepository(env);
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
