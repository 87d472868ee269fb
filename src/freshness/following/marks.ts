import { shortHash } from "../../text/hash.js";

/**
 * A baseline is a list of marks, one for each cited file, symbol and range of lines: `3fa9.1a2b3c4d`. The first part
 * is a hash of the citation, so a citation that is edited by hand loses its mark. The second is the fingerprint.
 */
export type Baseline = readonly string[];

export interface Mark {
  /** For a file, the beginning of its blob id. */
  fingerprint: string;
  /** For lines: how many tokens they have, and in how many places their file has those. */
  size?: number | undefined;
  copies?: number | undefined;
  /** The code was not at the very place that is cited. */
  hadMoved?: boolean | undefined;
}

/** The fingerprint of code that was gone when its entry was confirmed. The entry no longer rests on it. */
export const DISMISSED = "gone";

const keyOf = (ref: string) => shortHash(ref, 4);

export function writeMark(ref: string, { fingerprint, size, copies = 1, hadMoved }: Mark): string {
  return [keyOf(ref), fingerprint, size, copies > 1 && copies].filter(Boolean).join(".") + (hadMoved ? "~" : "");
}

export function readMark(baseline: Baseline, ref: string): Mark | undefined {
  const key = `${keyOf(ref)}.`;
  const written = baseline.find((mark) => mark.startsWith(key))?.slice(key.length) ?? "";
  const [, fingerprint, size, copies, moved] = /^([\da-f]{8}|gone)(?:\.(\d+))?(?:\.(\d+))?(~)?$/.exec(written) ?? [];
  if (!fingerprint) return undefined;
  return { fingerprint, size: Number(size) || undefined, copies: Number(copies ?? 1), hadMoved: moved !== undefined };
}
