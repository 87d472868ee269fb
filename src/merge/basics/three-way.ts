export type Side = "ours" | "theirs";
export const SIDES = ["ours", "theirs"] as const;
export const VERSIONS = ["base", ...SIDES] as const;
/** One value for each version of a three-way merge. */
export type Three<T> = Record<"base" | Side, T>;

/** A conflict whose line in the merged text is not known yet. */
export interface Clash extends Three<string> {
  reason: ConflictReason;
  /** One side changed an item that the other deleted. A merge by lines might bring it back without a conflict. */
  revives?: boolean | undefined;
}

/** A merged text is a list of pieces: merged lines, and conflicts between them. */
export type Piece = string | Clash;

export function otherSide(side: Side): Side {
  return side === "ours" ? "theirs" : "ours";
}

export function mapThree<T, U>(three: Three<T>, change: (value: T) => U): Three<U> {
  return { base: change(three.base), ours: change(three.ours), theirs: change(three.theirs) };
}

/** The basic three-way rule: the side that changed a value wins. Undefined if both changed it, differently. */
export function pick<T>({ base, ours, theirs }: { base: T | undefined; ours: T; theirs: T }): T | undefined {
  if (ours === theirs || theirs === base) return ours;
  return ours === base ? theirs : undefined;
}

export function isClash(piece: Piece): piece is Clash {
  return typeof piece !== "string";
}

/**
 * Why a merge stopped. `changed`: one thing was changed in two ways. `deleted`: one side changed what the other
 * deleted. `added`: both added it, differently. `id`: one id stands for two things. `moved`: one side moved
 * what the other moved elsewhere or deleted. `placement`: an addition no longer fits where it was put.
 */
export type ConflictReason = "changed" | "deleted" | "added" | "id" | "moved" | "placement";
