import type { FoldResult } from "../delivery/foldable.js";
import { transportOf } from "../delivery/transport.js";
import type { Env } from "../env.js";
import { openScope } from "../project/open/any-scope.js";
import type { WriteOptions } from "../project/options.js";
import { withScopeLock } from "../project/scope.js";
import { requireWriter } from "../roster/authority.js";

export interface FoldOptions extends WriteOptions {
  /** Commit to `memnyx/fold`, made anew from the default branch, in place of the branch that is checked out. */
  branch?: boolean | undefined;
  /** Who folds, as the roster has it. An exporter may not. */
  agent?: string | undefined;
}

/** Moves what committed sessions hold into shared memory, and commits it. Running it again changes nothing. */
export async function fold(env: Env, options: FoldOptions = {}): Promise<FoldResult> {
  const scope = await openScope(env, options);
  await requireWriter(scope, options.agent);
  return withScopeLock(scope, (locked) => transportOf(locked).foldAll(locked, { onOwnBranch: options.branch }));
}
