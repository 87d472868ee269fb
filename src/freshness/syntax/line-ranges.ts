import { diffArrays } from "diff";
import type { LineSpan } from "./parse.js";
import { BLOCK_END, fingerprintOfTokens, type Token, withoutSeparator } from "./tokens.js";

/** All that is needed to find some lines again, wherever they have moved and however they are wrapped. */
export interface LinesPrint {
  fingerprint: string;
  /** How many tokens they have. */
  size: number;
}

function tokensOn(tokens: readonly Token[], { first, last }: LineSpan): Token[] {
  return withoutSeparator(tokens.filter(({ line }) => line >= first && line <= last));
}

/** Undefined if the lines hold no code. */
export function printOfLines(tokens: readonly Token[], span: LineSpan): LinesPrint | undefined {
  const own = tokensOn(tokens, span);
  return own.length > 0 ? { fingerprint: fingerprintOfTokens(own), size: own.length } : undefined;
}

/** Every place that has these tokens. `x = 5` is not found in `x = 5 * 2`. */
export function findLines(tokens: readonly Token[], { fingerprint, size }: LinesPrint): LineSpan[] {
  const isBreak = (before: Token | undefined, after: Token | undefined) =>
    before?.line !== after?.line ||
    /^[([{,;]$/.test(before?.text ?? "") ||
    /^[)\]},;]$/.test(after?.text ?? "") ||
    after?.text === BLOCK_END;
  return tokens.flatMap((first, start) => {
    const last = tokens[start + size - 1];
    if (!last || !isBreak(tokens[start - 1], first) || !isBreak(last, tokens[start + size])) return [];
    const isSame = fingerprintOfTokens(tokens.slice(start, start + size)) === fingerprint;
    return isSame ? { first: first.line, last: last.line } : [];
  });
}

/** Two versions that differ in more lines than this have too little in common to follow a range through. */
const MOST_EDITS = 2000;

/** Where some lines of one version are in another, edits included. Undefined if they were deleted. */
export function followLines(before: string, after: string, { first, last }: LineSpan): LineSpan | undefined {
  const linesOf = (text: string) => text.split("\n").map((line) => line.trim());
  const parts = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MOST_EDITS }) ?? [];
  const kept: number[] = [];
  let [oldLine, newLine] = [1, 1];
  let replaced = { from: 0, count: 0 };
  for (const { added, removed, count } of parts) {
    for (let index = 0; index < count && !removed; index++) {
      // Added lines take the places of those that they replace, and any more go with the last of those.
      const source = added ? replaced.from + Math.min(index, replaced.count - 1) : oldLine + index;
      if ((!added || replaced.count > 0) && source >= first && source <= last) kept.push(newLine + index);
    }
    replaced = { from: oldLine, count: removed ? count : 0 };
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return kept[0] === undefined ? undefined : { first: kept[0], last: kept.at(-1) ?? kept[0] };
}
