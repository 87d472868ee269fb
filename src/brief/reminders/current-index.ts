import type { Scope } from "../../project/scope.js";
import { type TriggerIndex, withStoredIndex } from "./trigger-index.js";

/** Runs `work` on the index of this worktree as its memory is now, which may mean writing the index first. */
export async function withIndex<T>(scope: Scope, work: (index: TriggerIndex) => T | Promise<T>): Promise<T> {
  const stored = await withStoredIndex(scope, work);
  return stored ? stored.result : work(await (await import("./write-index.js")).writeIndex(scope));
}
