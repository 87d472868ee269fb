import { fenceAfter } from "./fences.js";
import { findFrontMatter } from "./front-matter-lines.js";
import { linesOf } from "./lines.js";
import { parseListItem } from "./list-item.js";

/**
 * Cuts a text before each heading and each outermost list item, without the cost of parsing it. The front matter and
 * the parts, joined, are the text again.
 */
export function cutAtItems(text: string): { front: string; parts: string[] } {
  const lines = linesOf(text.replace(/^\uFEFF/, ""));
  const bodyStart = findFrontMatter(lines)?.end ?? 0;
  const parts: string[] = [];
  let fence: string | undefined;
  for (const line of lines.slice(bodyStart)) {
    const begins = !fence && (/^(?:#{1,6}|-) /.test(line) || (/^\S/.test(line) && parseListItem(line).marker !== ""));
    if (begins || parts.length === 0) parts.push(line);
    else parts[parts.length - 1] += line;
    if (/^[`~]/.test(line)) fence = fenceAfter(line.trimEnd(), fence);
  }
  return { front: lines.slice(0, bodyStart).join(""), parts };
}
