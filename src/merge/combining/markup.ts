import { cleanly, mergeSequences } from "../basics/line-merge.js";
import { mapThree, SIDES, type Three } from "../basics/three-way.js";

const LINK_TARGET = /\]\([^\s()]*\)/g;
const TOKENS = /\]\([^\s()]*\)|\s+|[^\s\]]+|\]/g;

/**
 * Where one side changed only link targets or code marks, it has not reworded the text. Its changes then apply to the
 * other side's wording, word by word, if they touch other words. Undefined otherwise.
 */
export function mergeMarkup(texts: Three<string>): string | undefined {
  const wordings = mapThree(texts, (text) => text.replaceAll(LINK_TARGET, "]").replaceAll("`", ""));
  if (!SIDES.some((side) => wordings[side] === wordings.base)) return undefined;
  return cleanly(mergeSequences(mapThree(texts, (text) => text.match(TOKENS) ?? [])));
}
