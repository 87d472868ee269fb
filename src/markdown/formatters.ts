import { tally } from "../text/groups.js";
import { LetterPattern } from "../text/letter-pattern.js";
import { type Block, type Document, parseDocument } from "./document.js";
import { MATH_FENCE } from "./fences.js";
import { containsLine, editLines, isBlank, type LineRange, linesIn, splitLines, withoutEnding } from "./lines.js";
import { parseListItem } from "./list-item.js";

// A formatter rewrites `__init__.py` as `**init**.py`, and nothing can tell afterwards what was meant. Escaping would
// stop that, but earlier versions would read the backslashes as text. A comment stops it too, and no reader shows one.

const IGNORE = "<!-- prettier-ignore -->";
const IGNORE_FROM = "<!-- prettier-ignore-start -->";
const IGNORE_TO = "<!-- prettier-ignore-end -->";
const OPENS_MATH = new RegExp(String.raw`^[\s>*+\d.)-]*${MATH_FENCE}`);
const USUAL_WIDTH = 80;

const CLOSING_COMMENT = /(?:^| )<!-- [\w =:.,%+-]* -->$/;
/** Markup that formatters leave as it is: simple code, bold words, a date in brackets, an escaped marker and `snake_case`. */
const LEFT_AS_IS =
  /(?<![`\\\w])`[^`\s](?:[^`]*[^`\s])?`(?!`)|(?<!\S)\*\*(?:[a-z\d](?:[a-z\d ]*[a-z\d])?|\[[\d-]+\])\*\*(?![^:,. ])|^\[[\d-]+\](?= )|^\\[>+]|^\d+\\{1,2}[.)]|(?<=[a-z\d])_(?=[a-z\d])/gi;
/** Signs of Markdown, an opening that could begin a block, and the joint between Latin and CJK text. */
const MAY_BE_REWRITTEN = new LetterPattern(
  String.raw`[*_\\\x60<~|$[\]{}]|&[#\w]+;|^(?:[^\p{L}\p{N}("']|\d+[.)](?: |$))|\w[\u2E80-\uFFFF]|[\u2E80-\uFFFF]\w`,
);

/** Whether a formatter might change what this line of a block says. */
function isAtRisk(line: string, previous: string, { type }: Block): boolean {
  const { marker, content } = parseListItem(line);
  const text = content.replace(CLOSING_COMMENT, "");
  // A reason that a formatter wraps would read as part of the text.
  const isDetail = marker === "  - " && /^(?:Why|Evidence): /.test(text) && marker.length + text.length <= USUAL_WIDTH;
  // Under a checkbox, a formatter indents the further lines anew.
  const isWrapped = marker === "  " && !line.startsWith("  [") && parseListItem(previous).tick === undefined;
  const isInPlace =
    type === "list" ? /^\S/.test(marker) || ((isDetail || isWrapped) && !isBlank(previous)) : marker === "";
  return !isInPlace || / {2}|[^\S ]/.test(text) || MAY_BE_REWRITTEN.test(text.replaceAll(LEFT_AS_IS, "x"));
}

/** `after`, with a comment that keeps formatters off each list and paragraph that has gained a line they might change. */
export function shielded(before: string | undefined, after: string, document = parseDocument(after)): string {
  const [had, has] = [before ?? "", after].map(countLines);
  const isNew = (line: string) => (has?.get(line) ?? 0) > (had?.get(line) ?? 0) && !isBlank(line);
  const edits = document.blocks.flatMap((block) => {
    const { type, start, end } = block;
    const lines = ["list", "paragraph", "table"].includes(type) ? linesIn(document, block) : [];
    const shield = shieldOf(document, block);
    if (!lines.some(isNew) || shield === IGNORE_FROM) return [];
    if (type === "list" && mayRunOn(block, lines)) {
      const top = document.lines[start - 1]?.trim() === IGNORE ? start - 1 : start;
      return [
        { start: top, end: start, lines: [IGNORE_FROM] },
        { start: end, end, lines: [IGNORE_TO] },
      ];
    }
    const isExposed =
      !shield && lines.some((line, index) => isNew(line) && isAtRisk(line, lines[index - 1] ?? "", block));
    return isExposed ? [{ start, end: start, lines: [IGNORE] }] : [];
  });
  return editLines(document, edits);
}

/**
 * A fence that an item leaves open takes in the blank line after the list, and prettier adds another at each run. So
 * such a list needs a comment that ends it. Any item counts, since those after it may be removed.
 */
function mayRunOn(list: Block, lines: readonly string[]): boolean {
  const endsInFence = (block: Block | undefined): boolean =>
    block !== undefined && (block.type === "fence" || endsInFence(block.children.at(-1)));
  return list.children.some(endsInFence) || lines.some((line) => OPENS_MATH.test(line));
}

function countLines(text: string): Map<string, number> {
  return tally(splitLines(text).lines.map(withoutEnding));
}

function shieldOf({ lines }: Document, { start }: LineRange): string | undefined {
  const above = lines[isBlank(lines[start - 1]) ? start - 2 : start - 1]?.trim();
  return above === IGNORE || above === IGNORE_FROM ? above : undefined;
}

/** The lines to delete with these items. A list that loses them all takes its shield and its gap with it. */
export function withEmptiedLists(document: Document, items: readonly LineRange[]): LineRange[] {
  const starts = new Set(items.map(({ start }) => start));
  const emptied = document.blocks.filter(
    ({ type, children }) => type === "list" && children.every(({ start }) => starts.has(start)),
  );
  const { lines } = document;
  const whole = emptied.map(({ start, end }) => {
    const isEnclosed = lines[start - 1]?.trim() === IGNORE_FROM && lines[end]?.trim() === IGNORE_TO;
    const top = isEnclosed || lines[start - 1]?.trim() === IGNORE ? start - 1 : start;
    const bottom = isEnclosed ? end + 1 : end;
    const leavesTwoGaps = isBlank(lines[top - 1]) && (bottom === lines.length || isBlank(lines[bottom]));
    return { start: leavesTwoGaps ? top - 1 : top, end: bottom };
  });
  return [...whole, ...items.filter(({ start }) => !emptied.some((list) => containsLine(list, start)))];
}
