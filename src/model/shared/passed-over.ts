import { repeats, type Statement } from "../entry/entry-digest.js";
import type { FoldRecord } from "./fold-record.js";
import { isBeforeSeal } from "./seals.js";

// Earlier versions took two entries with one digest for duplicates, such as `git branch -d` and `-D`. They listed the
// second as folded and wrote no line for it, which looks the same as a line that someone deleted. But while the line of
// an earlier twin stands, the second cannot have had one.

/** An entry, with the session that it is folded from. */
export type Folded = Statement & { id: string; source?: string | undefined };

/** In the fold record: this entry has a twin, and was judged by its meaning. If it has no line, that is on purpose. */
export const judgedKey = (id: string): string => `${id}.judged`;

/** Whether a folded entry never got its line. `twins` are the lines of durable memory that have its digest. */
export function wasPassedOver(entry: Folded, twins: readonly Folded[], record: FoldRecord): boolean {
  if (twins.length === 0 || twins.some((twin) => twin.id === entry.id || repeats(entry, twin))) return false;
  if (isJudged(entry.id, entry.source ?? "", record)) return false;
  const placeOf = ({ id, source = "" }: Folded) => [
    [...record.written.keys()].indexOf(source),
    [...(record.get(source) ?? [])].indexOf(id),
  ];
  const [line = -1, position = -1] = placeOf(entry);
  const isEarlier = ([twinLine = -1, twinPosition = -1]: number[]) =>
    twinPosition >= 0 && (twinLine - line || twinPosition - position) < 0;
  return position >= 0 && twins.map(placeOf).some(isEarlier);
}

/** Whether a fold that tells twins apart has seen this entry of a session. Only such a fold writes a seal. */
export function isJudged(id: string, session: string, record: FoldRecord): boolean {
  return record.lists(session, judgedKey(id)) || isBeforeSeal(id, record.written.get(session) ?? "");
}
