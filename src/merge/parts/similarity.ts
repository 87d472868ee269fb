import { parseListItem } from "../../markdown/list-item.js";
import { likeness } from "../../text/likeness.js";
import { wordsOf } from "../../text/words.js";
import type { Pair } from "../basics/align.js";
import { type Part, remembered } from "./outline.js";

/** With up to this many parts on one side, each is compared with each. */
const FEW = 8;
/** Among more parts, only those are compared that share a word which at most this many have. */
const RARE = 4;
/** So many unmatched parts in both versions are a rewrite, and are not searched for rewordings. */
export const MAX_POOL = 1000;

/** How much of a text counts. It keeps the cost of a comparison level, however long the text is. */
const SAMPLE_CHARACTERS = 4000;

export function wordsIn(text: string): ReadonlySet<string> {
  return new Set(wordsOf(text.slice(0, SAMPLE_CHARACTERS)));
}

const wordingIn = ({ rules }: Part, text: string) => wordsIn(rules.withoutMetadata(parseListItem(text).content));

export const wordSetOf = remembered((part) => wordingIn(part, part.text));
const headWordsOf = remembered((part) => (part.children.length > 0 ? wordingIn(part, part.head) : wordSetOf(part)));
const bodyWordsOf = remembered((part) => wordingIn(part, part.text.slice(part.head.length)));

/** A section is known by what is in it, and an item by its own lines as much as by all that it holds. */
export function similarity(a: Part, b: Part): number {
  if (a.children.length + b.children.length === 0) return likeness(wordSetOf(a), wordSetOf(b));
  const heads = likeness(headWordsOf(a), headWordsOf(b));
  if (a.kind !== "section") return Math.max(heads, likeness(wordSetOf(a), wordSetOf(b)));
  const bodies = likeness(bodyWordsOf(a), bodyWordsOf(b));
  // Sections are compared only where their heading did not settle it, so the same heading is one that repeats.
  return a.title === b.title ? bodies : Math.max(bodies, (heads + bodies) / 2);
}

/** Pairs parts of one kind that are each other's clear best. A pair that `score` gives 0 is none. */
export function bestPairs(left: Part[], right: Part[], score: (a: Part, b: Part) => number): Pair<Part>[] {
  const fewer = Math.min(left.length, right.length);
  if (fewer === 0 || fewer > MAX_POOL) return [];
  const candidatesFor = fewer <= FEW ? () => right : sharingRareWords(right);
  const best = new Map<Part, { partner: Part | undefined; score: number }>();
  const offer = (part: Part, partner: Part, value: number) => {
    const top = best.get(part)?.score ?? 0;
    if (value >= top) best.set(part, { partner: value > top ? partner : undefined, score: value });
  };
  for (const a of left) {
    for (const b of candidatesFor(a)) {
      const value = a.kind === b.kind ? score(a, b) : 0;
      if (value === 0) continue;
      offer(a, b, value);
      offer(b, a, value);
    }
  }
  return left.flatMap((a): Pair<Part>[] => {
    const b = best.get(a)?.partner;
    return b && best.get(b)?.partner === a ? [[a, b]] : [];
  });
}

function sharingRareWords(parts: Part[]): (part: Part) => Part[] {
  const users = new Map<string, Part[]>();
  for (const part of parts) {
    for (const word of wordSetOf(part)) {
      const found = users.get(word);
      if (!found) users.set(word, [part]);
      else if (found.length <= RARE) found.push(part);
    }
  }
  return (part) => {
    const votes = new Map<Part, number>();
    for (const word of wordSetOf(part)) {
      const found = users.get(word) ?? [];
      if (found.length <= RARE) for (const user of found) votes.set(user, (votes.get(user) ?? 0) + 1);
    }
    const ranked = [...votes].sort((a, b) => b[1] - a[1]);
    return ranked.slice(0, RARE).map(([candidate]) => candidate);
  };
}
