import { DAY_MS } from "../../text/time.js";
import type { Decay, Entry, Kind } from "./entry.js";
import { KINDS } from "./kinds.js";

/** Full weight until `from` days, then a straight line down to `floor` at `until` days. */
const CURVES = {
  long: { from: 90, until: 180, floor: 0.5 },
  medium: { from: 30, until: 90, floor: 0.5 },
  short: { from: 7, until: 30, floor: 0.3 },
} as const;

/** What age leaves of an entry's weight. One whose time is unknown, given as 0, stands halfway down its curve. */
export function decayFactor(decay: Decay, time: number, now: number): number {
  if (decay === "permanent") return 1;
  const { from, until, floor } = CURVES[decay];
  const progress = time === 0 ? 0.5 : (daysSince(time, now) - from) / (until - from);
  return 1 - (1 - floor) * Math.min(1, Math.max(0, progress));
}

/** What says whether an entry ages. All but its kind and decay are facts of another tool's record. */
interface Aging extends Pick<Entry, "kind" | "decay"> {
  status?: string | undefined;
  names?: readonly string[] | undefined;
  globs?: readonly string[] | undefined;
  loadedBy?: readonly string[] | undefined;
}

/** The other kinds tell of a moment, whatever number or status they have. */
const LASTING_KINDS: readonly Kind[] = ["decision", "preference", "pitfall", "fact"];

/** A record with a status or a number, or an agent's rule, holds until someone retires it, unless its file gives it a decay. */
export function ages({ kind, decay, status, names, globs, loadedBy }: Aging): boolean {
  const isKeptUp = status !== undefined || [names, globs, loadedBy].some((list) => list?.length);
  return decay !== undefined || !isKeptUp || !LASTING_KINDS.includes(kind);
}

/** Whether an entry has reached the end of its curve. `time` is when it was recorded, in milliseconds since 1970. */
export function isOld(entry: Aging & { time?: number | undefined }, now: number): boolean {
  const { kind, decay = KINDS[kind].decay, time } = entry;
  return decay !== "permanent" && ages(entry) && time !== undefined && daysSince(time, now) >= CURVES[decay].until;
}

export function daysSince(time: number, now: number): number {
  return (now - time) / DAY_MS;
}
