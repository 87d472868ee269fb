import { callerFrom } from "../agents/caller.js";
import { type Locked, type Scope, withScopeLock } from "../project/scope.js";
import { findCurrent, releaseOthers } from "./current.js";

/** The agent waits for its brief meanwhile, and its first write binds it anyway. */
const WAIT_MS = 2000;

/**
 * Makes the open session here the calling agent's, so that it stays so when another opens beside it. It also copies
 * to the journal what a sandboxed agent could not. It opens no session, and writes nothing to the work tree.
 */
export async function bindCaller(scope: Scope): Promise<void> {
  const caller = callerFrom(scope.env.variables)?.sessionId;
  const bind = async (scope: Locked) => {
    const record = (await findCurrent(scope, undefined)).found?.record;
    if (!record || !caller || record.callers.includes(caller)) return;
    scope.journal.save({ ...record, callers: [...record.callers, caller] });
    releaseOthers(scope, record.id, caller);
  };
  await scope.store.ownership.onArrival(() => withScopeLock(scope, bind, WAIT_MS));
}
