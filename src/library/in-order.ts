import type { Env } from "../env.js";
import { abandon as abandonNow } from "../operations/abandon.js";
import { checkpoint as checkpointNow } from "../operations/checkpoint.js";
import { confirm as confirmNow } from "../operations/confirm.js";
import { finalize as finalizeNow } from "../operations/finalize.js";
import { fold as foldNow } from "../operations/fold.js";
import { forget as forgetNow } from "../operations/forget.js";
import { remember as rememberNow } from "../operations/remember.js";
import { rescue as rescueNow } from "../operations/rescue.js";
import { start as startNow } from "../operations/start.js";

// The lock makes writers take turns, in any order. A program that does not wait between its calls still means their
// order: `finalize` must not overtake the `remember` before it. So the library's calls for one folder form a line.

const lastInLine = new Map<string, Promise<unknown>>();

function inOrder<Rest extends unknown[], Result>(operation: (env: Env, ...rest: Rest) => Promise<Result>) {
  return async (env: Env, ...rest: Rest): Promise<Result> => {
    const { cwd } = env;
    const run = () => operation(env, ...rest);
    const result = lastInLine.get(cwd)?.then(run, run) ?? run();
    lastInLine.set(cwd, result);
    try {
      return await result;
    } finally {
      if (lastInLine.get(cwd) === result) lastInLine.delete(cwd);
    }
  };
}

export const abandon: typeof abandonNow = inOrder(abandonNow);
export const checkpoint: typeof checkpointNow = inOrder(checkpointNow);
export const confirm: typeof confirmNow = inOrder(confirmNow);
export const finalize: typeof finalizeNow = inOrder(finalizeNow);
export const fold: typeof foldNow = inOrder(foldNow);
export const forget: typeof forgetNow = inOrder(forgetNow);
export const remember: typeof rememberNow = inOrder(rememberNow);
export const rescue: typeof rescueNow = inOrder(rescueNow);
export const start: typeof startNow = inOrder(startNow);
