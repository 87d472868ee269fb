import { keywordsOf, stemOf } from "./words.js";

/** From this likeness on, two entries probably speak of the same thing: one repeats the other, or contradicts it. */
export const CLOSE_LIKENESS = 0.6;

/** The stems by which a text is compared. Take them once when a text is compared with many. */
export function stemsOf(text: string): Set<string> {
  return new Set(keywordsOf(text).map(stemOf));
}

/** The share of their words that two texts have in common (Dice's coefficient), from 0 to 1. */
export function likeness(a: string | ReadonlySet<string>, b: string | ReadonlySet<string>): number {
  const first = typeof a === "string" ? stemsOf(a) : a;
  const second = typeof b === "string" ? stemsOf(b) : b;
  return shareInCommon(sharedWords(first, second), first.size, second.size);
}

/** The same from the counts: of the words that two texts share, and of those that each has. */
export function shareInCommon(shared: number, first: number, second: number): number {
  return (2 * shared) / (first + second || 1);
}

export function sharedWords(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared;
}
