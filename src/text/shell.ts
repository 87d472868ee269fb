import { LetterPattern } from "./letter-pattern.js";

const NEEDS_NO_QUOTES = new LetterPattern(String.raw`^[\p{L}\p{N}_@%+=:,./-]+$`);

/** One word of a command that we suggest, safe to paste into a shell. */
export function shellWord(word: string): string {
  return NEEDS_NO_QUOTES.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
