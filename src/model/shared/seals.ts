import { shortHash } from "../../text/hash.js";

// A fold must not read every session that was ever folded, and a fresh clone has no cache. So the fold record has a seal
// for each session that needs nothing more: a hash of its file's blob id, and of all else that the record has for it.
// An edit to either breaks the seal, and the session is read again.

const PREFIX = "seal.";

export const isSeal = (key: string): boolean => key.startsWith(PREFIX);

export function sealOf(blob: string, keys: Iterable<string>): string {
  let sealed = blob;
  for (const key of keys) if (!isSeal(key)) sealed += ` ${key}`;
  return PREFIX + shortHash(sealed);
}

/** Whether a fold would find nothing to do for the session whose file is this blob. `keys` are the record's for it. */
export function isSealed(blob: string, keys: ReadonlySet<string> | undefined, forgotten: ReadonlySet<string>): boolean {
  if (!keys?.has(sealOf(blob, keys))) return false;
  return forgotten.size === 0 || ![...keys].some((key) => forgotten.has(key));
}
