import { STATES } from "../model/session/marker.js";
import type { Side } from "./basics/result.js";
import { isDispute, otherSide, type Piece, SIDES, type Three } from "./basics/three-way.js";
import { readList } from "./yaml-list.js";

// A stacked branch, or one that was squashed and went on, has an outdated copy of a session. What memnyx itself
// rewrites as a session goes on, its marker and its replay anchor, is no disagreement between such copies.

const ANCHOR = /^## Replay Anchor\b.*\n(?:(?!## ).*\n?)*/m;

/** The side that has all of the other's entry ids, and more of them or a later state. */
export function furtherCopy(fields: Record<Side, ReadonlyMap<string, string> | undefined>): Side | undefined {
  const id = fields.ours?.get("session_id");
  if (id === undefined || id !== fields.theirs?.get("session_id")) return undefined;
  const ids = (side: Side) => readList(fields[side]?.get("entries") ?? "")?.values ?? [];
  const stage = (side: Side) => STATES.findIndex((state) => fields[side]?.get("state")?.includes(state));
  return SIDES.find((side) => {
    const [own, others] = [new Set(ids(side)), ids(otherSide(side))];
    const lead = stage(side) - stage(otherSide(side));
    return others.every((one) => own.has(one)) && (lead > 0 || (lead === 0 && own.size > others.length));
  });
}

export function settleMarker(pieces: Piece[], further: Side | undefined): Piece[] {
  return pieces.map((piece) => (further && isDispute(piece) ? piece[further] : piece));
}

export function settleAnchor(pieces: Piece[], bodies: Three<string>, further: Side | undefined): Piece[] {
  if (!further) return pieces;
  const anchorOf = (side: Side) => ANCHOR.exec(bodies[side].replaceAll("\r", ""))?.[0] ?? "";
  const isInAnchor = (text: string, side: Side) =>
    !text.includes("<!-- memnyx") && anchorOf(side).includes(text.replaceAll("\r", ""));
  return pieces.map((piece) =>
    isDispute(piece) && SIDES.every((side) => isInAnchor(piece[side], side)) ? piece[further] : piece,
  );
}
