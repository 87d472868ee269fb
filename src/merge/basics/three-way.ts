import type { ConflictReason, Side } from "./result.js";

export const SIDES = ["ours", "theirs"] as const;
export const VERSIONS = ["base", ...SIDES] as const;
export type Version = (typeof VERSIONS)[number];
export type Three<T> = Record<Version, T>;

/** A conflict that has no place in the text yet. */
export interface Dispute extends Three<string> {
  reason: ConflictReason;
  /** An item was changed and deleted. Were the lines to merge cleanly all the same, it would be back. */
  revives?: boolean | undefined;
}

/** A merged text is a row of these. Each holds whole lines. */
export type Piece = string | Dispute;

export function otherSide(side: Side): Side {
  return side === "ours" ? "theirs" : "ours";
}

export function mapThree<T, U>({ base, ours, theirs }: Three<T>, change: (value: T) => U): Three<U> {
  return { base: change(base), ours: change(ours), theirs: change(theirs) };
}

/** The rule under all others: a change beats no change. Undefined when the sides changed it in two ways. */
export function pick<T>({ base, ours, theirs }: { base: T | undefined; ours: T; theirs: T }): T | undefined {
  if (ours === theirs || theirs === base) return ours;
  return ours === base ? theirs : undefined;
}

export function isDispute(piece: Piece): piece is Dispute {
  return typeof piece !== "string";
}
