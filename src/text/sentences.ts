import { splitAtCode } from "./code-spans.js";
import { unwrapped } from "./compare.js";
import { LetterPattern } from "./letter-pattern.js";

const END = /[.!?][)"'”’*_]{0,3}\s+(?=\S)|[。！？]\s*/g;
const ABBREVIATION = new LetterPattern(
  String.raw`(?:(?<![\p{L}\d])(?:\p{L}|vs|al|cf|etc|approx|incl|excl|resp|esp|min|max|ver|fig|no|nr|mrs?|ms|dr|st|inc|ltd|jan|feb|aug|sept?|oct|nov|dec)|[\s./]|^)$`,
  "i",
);

/** Cuts a text after each sentence and the space that follows it, so that joining the parts gives the text. */
export function splitSentences(text: string): string[] {
  const masked = splitAtCode(text)
    .map((part, index) => (index % 2 === 1 ? "0".repeat(part.length) : part))
    .join("");
  const ends = [...masked.matchAll(END)]
    .filter(
      ({ index, 0: end }) => !end.startsWith(".") || !ABBREVIATION.test(masked.slice(Math.max(index - 8, 0), index)),
    )
    .map(({ index, 0: end }) => index + end.length);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index])).filter(Boolean);
}

export function sentencesOf(text: string): string[] {
  return splitSentences(unwrapped(text)).map((sentence) => sentence.trim());
}
