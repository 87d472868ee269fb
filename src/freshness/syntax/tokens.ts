import { firstIndexWhere } from "../../text/bisect.js";
import { shortHash } from "../../text/hash.js";

/** A word, a sign or a string. Code that differs only in layout and comments has the same tokens. */
export interface Token {
  text: string;
  /** Where it begins in the file. */
  offset: number;
  /** One-based. */
  line: number;
}

/** A stretch of a file that is not split into words and signs. A `block-end` has no width. */
export interface Stretch {
  from: number;
  to: number;
  type: "ignored" | "string" | "block-end";
}

/** Stands where an indented block ends, in a language that has no closing brace. */
export const BLOCK_END = "\f";

export const FINGERPRINT_DIGITS = 8;

/** `stretches` do not overlap, and are in the file's order. */
export function tokensOf(text: string, stretches: readonly Stretch[], { optionalSemicolons = false } = {}): Token[] {
  const tokens: Token[] = [];
  let [line, lineEnd] = [1, text.indexOf("\n")];
  function add(word: string, offset: number): void {
    for (; lineEnd >= 0 && lineEnd < offset; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    if (optionalSemicolons && word === ";") return;
    // Formatters add and remove a comma before a closing bracket.
    if (tokens.at(-1)?.text === "," && /^[)\]}>]$/.test(word)) tokens.pop();
    tokens.push({ text: word, offset, line });
  }
  function addCode(from: number, to: number): void {
    for (const word of text.slice(from, to).matchAll(/[\p{L}\p{N}_$]+|\S/gu)) add(word[0], from + word.index);
  }

  let position = 0;
  for (const { from, to, type } of stretches) {
    addCode(position, from);
    position = Math.max(position, to);
    if (type === "block-end") add(BLOCK_END, tokens.at(-1)?.offset ?? 0);
    if (type !== "string") continue;
    // A string of several lines is indented along with the code around it.
    for (const part of text.slice(from, to).matchAll(/\S(?:.*\S)?/g)) add(plainString(part[0]), from + part.index);
  }
  addCode(position, text.length);
  return tokens;
}

/** Formatters choose the quotes, and the spaces in a placeholder such as `${a + b}`. */
function plainString(source: string): string {
  return source.replaceAll(/\\?["']/g, '"').replaceAll(/\{[^{}]*\}/g, (inner) => inner.replaceAll(" ", ""));
}

/** The index of the first token that begins at or after an offset. */
export function tokenAt(tokens: readonly Token[], offset: number): number {
  return firstIndexWhere(tokens.length, (at) => (tokens[at]?.offset ?? 0) >= offset);
}

/** What ends a piece of code depends on what follows it, and is no part of it. */
export function withoutSeparator(tokens: readonly Token[]): Token[] {
  return tokens.slice(0, tokens.findLastIndex(({ text }) => text !== "," && text !== BLOCK_END) + 1);
}

export function fingerprintOfTokens(tokens: readonly Token[]): string {
  return shortHash(tokens.map(({ text }) => text).join(" "), FINGERPRINT_DIGITS);
}
