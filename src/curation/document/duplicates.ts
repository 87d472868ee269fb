import { repeats, type Statement } from "../../model/entry/entry-digest.js";
import { comparableText, outlineText } from "../../text/compare.js";
import { contrasts, switchesIn } from "../../text/contrast.js";
import { likeness, stemsOf } from "../../text/likeness.js";

/** Stricter than `CLOSE_LIKENESS`, which also takes in entries that only share a subject. */
const NEAR = 0.75;
const FEWEST_STEMS = 3;
/** Of the entries with a stem, only the latest are compared. Where no word is rare, all pairs would be. */
const MOST_PER_STEM = 25;

/** Each entry that nearly repeats an earlier one, with that one. */
export function nearDuplicates<T extends Statement>(entries: readonly T[]): { entry: T; original: T }[] {
  const earlierWith = new Map<string, { entry: T; stems: Set<string> }[]>();
  const pairs: { entry: T; original: T }[] = [];
  for (const entry of entries) {
    const stems = stemsOf(entry.text);
    if (stems.size < FEWEST_STEMS) continue;
    // A near one shares so many stems that it must have one of the rarest few. That spares comparing all pairs.
    const shared = Math.floor((NEAR / (2 - NEAR)) * stems.size);
    const rarestFirst = [...stems].map((stem) => earlierWith.get(stem) ?? []).sort((a, b) => a.length - b.length);
    const candidates = rarestFirst.slice(0, stems.size - shared + 1).flatMap((others) => others.slice(-MOST_PER_STEM));
    const original = candidates.find((other) => likeness(stems, other.stems) >= NEAR && !areApart(entry, other.entry));
    if (original) {
      pairs.push({ entry, original: original.entry });
      continue;
    }
    for (const stem of stems) {
      if (!earlierWith.has(stem)) earlierWith.set(stem, []);
      earlierWith.get(stem)?.push({ entry, stems });
    }
  }
  return pairs;
}

/** What fold keeps apart on purpose is no duplicate: another flag, number or negation, or one text with two reasons. */
function areApart(a: Statement, b: Statement): boolean {
  if (comparableText(a.text) === comparableText(b.text)) return !repeats(a, b) && !repeats(b, a);
  const isRespelt = outlineText(a.text) === outlineText(b.text);
  return isRespelt || contrasts(a.text, b.text) || String(switchesIn(a.text)) !== String(switchesIn(b.text));
}
