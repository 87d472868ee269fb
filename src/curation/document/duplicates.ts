import { repeats, type Statement } from "../../model/entry/entry-digest.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import { comparableText, outlineText } from "../../text/compare.js";
import { contrasts, switchesIn } from "../../text/contrast.js";
import { shareInCommon, stemsOf } from "../../text/likeness.js";

/** Stricter than `CLOSE_LIKENESS`, which also takes in entries that only share a subject. */
const NEAR = 0.75;
const FEWEST_STEMS = 3;
/** Of the entries with a stem, only the latest are compared. Where no word is rare, all pairs would be. */
const MOST_PER_STEM = 25;

/** Each entry that nearly repeats an earlier one, with that one. */
export function nearDuplicates<T extends Statement>(entries: readonly T[]): { entry: T; original: T }[] {
  // Stems are numbered, since each entry is compared with a hundred others.
  const numbers = new Map<string, number>();
  const earlierWith: { entry: T; stems: number[] }[][] = [];
  /** For each stem, the number of the last entry that has it. */
  const lastHolder: number[] = [];
  function numberOf(stem: string): number {
    const known = numbers.get(stem);
    if (known !== undefined) return known;
    numbers.set(stem, earlierWith.push([]) - 1);
    return lastHolder.push(-1) - 1;
  }
  const pairs: { entry: T; original: T }[] = [];
  for (const [index, entry] of entries.entries()) {
    const stems = [...stemsOf(entry.text)].map(numberOf);
    if (stems.length < FEWEST_STEMS) continue;
    for (const stem of stems) lastHolder[stem] = index;
    const isNear = (other: { entry: T; stems: number[] }) => {
      let shared = 0;
      for (const stem of other.stems) if (lastHolder[stem] === index) shared++;
      return shareInCommon(shared, stems.length, other.stems.length) >= NEAR && !areApart(entry, other.entry);
    };
    // A near one shares so many stems that it must have one of the rarest few. That spares comparing all pairs.
    const shared = Math.floor((NEAR / (2 - NEAR)) * stems.length);
    const rarestFirst = stems.map((stem) => earlierWith[stem] ?? []).sort((a, b) => a.length - b.length);
    let original: T | undefined;
    for (const others of rarestFirst.slice(0, stems.length - shared + 1))
      original ??= others.slice(-MOST_PER_STEM).find(isNear)?.entry;
    const compared = { entry, stems };
    if (original) pairs.push({ entry, original });
    else for (const stem of stems) earlierWith[stem]?.push(compared);
  }
  return pairs;
}

/** Shared files keep their order. The entries of sessions follow by time, so that of two the later is the repeat. */
export function inOrderWritten<T extends Pick<MemoryEntry, "origin" | "time">>(entries: readonly T[]): T[] {
  const timeOf = ({ origin: { format }, time }: T) => (format === "session" || format === "private" ? (time ?? 0) : 0);
  return entries.toSorted((a, b) => timeOf(a) - timeOf(b));
}

/** What fold keeps apart on purpose is no duplicate: another flag, number or negation, or one text with two reasons. */
function areApart(a: Statement, b: Statement): boolean {
  if (comparableText(a.text) === comparableText(b.text)) return !repeats(a, b) && !repeats(b, a);
  const isRespelt = outlineText(a.text) === outlineText(b.text);
  return isRespelt || contrasts(a.text, b.text) || String(switchesIn(a.text)) !== String(switchesIn(b.text));
}
