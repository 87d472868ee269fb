import { shortHash } from "../../text/hash.js";
import type { FoldRecord } from "./fold-record.js";

// A fold must not read every session that was ever folded, and a fresh clone has no cache. So the fold record has a seal
// for each session that needs nothing more: a hash of its file's blob id, and of all else that the record has for it.
// An edit to either breaks the seal, and the session is read again.

const PREFIX = "seal.";

/** `keys` has a space before each. */
export function isBeforeSeal(key: string, keys: string): boolean {
  const at = keys.indexOf(` ${key} `);
  return at >= 0 && at < keys.lastIndexOf(` ${PREFIX}`);
}

/** `keys` has a space before each. */
export function sealOf(blob: string, keys: string): string {
  return PREFIX + shortHash(blob + keys.replaceAll(/ seal\.\S*/g, ""));
}

/** Tells whether a fold would find nothing to do for a session whose file is this blob. */
export function sealsIn(
  record: FoldRecord,
  forgotten: ReadonlySet<string>,
): (session: string, blob: string) => boolean {
  const withForgotten = new Set(record.sessionsWith(forgotten));
  return (session, blob) => {
    const keys = record.written.get(session);
    return keys?.includes(sealOf(blob, keys)) === true && !withForgotten.has(session);
  };
}
