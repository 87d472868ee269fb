import { type Block, type BlockType, parseDocument } from "../../markdown/document.js";
import { LetterPattern } from "../../text/letter-pattern.js";

// Parsing three large files would take most of a merge's time. Most of a memory file is plain headings, items and
// paragraphs whose extent is certain at sight, so only the stretches between them go to the Markdown parser.

const BLANK = /^[ \t]*\r?\n/;
const HEADING = /^(#{1,6}) +([^\s#](?:[^\r\n]*[^\s#])?)\r?\n$/;
const ITEM = /^[-*+] (?![-*+\s])|^[-*+] \*\*\w/;
/** Starts with nothing that could open a block, underline a heading or draw a table. */
const PROSE = new LetterPattern(String.raw`^(?:[\p{L}("]|\d+[^\d.)]|\*\*\p{L}|\x60\w)`);
/** Makes a table's header of the line above it, whatever that starts with. */
const TABLE_RULE = /^\s*[|:-][\s|:-]+$/;
const CONTINUATION = new LetterPattern(String.raw`^ {2,}(?:[\p{L}("\x60[]|\d+[^\d.)]|\*\*\p{L})`);

/** The blocks that `parseDocument` finds in a body, except that a list may come as its single items. */
export function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  for (let at = 0; at < lines.length; ) {
    if (BLANK.test(lines[at] ?? "")) {
      at++;
      continue;
    }
    const plain = plainBlockAt(lines, at);
    const found = plain ? { blocks: [plain], end: plain.end } : parseFrom(lines, at);
    for (const block of found.blocks) blocks.push(block);
    at = found.end;
  }
  return blocks;
}

function plainBlockAt(lines: readonly string[], start: number): Block | undefined {
  const first = lines[start] ?? "";
  const heading = first.startsWith("#") && !first.includes("|") ? HEADING.exec(first) : null;
  if (heading) return block("heading", start, start + 1, heading[2], heading[1]?.length);
  const type = ITEM.test(first) ? "item" : PROSE.test(first) ? "paragraph" : undefined;
  if (!type) return undefined;
  let end = start + 1;
  while ((type === "item" ? CONTINUATION : PROSE).test(lines[end] ?? "")) end++;
  let next = end;
  while (BLANK.test(lines[next] ?? "")) next++;
  const following = lines[next];
  const ended = following === undefined || opensBlock(lines, next) || (next > end && /^[^\s*+-]/.test(following));
  return ended ? block(type, start, end) : undefined;
}

/** Whether a line starts a top-level block, unless it stands in a code fence or in HTML. */
function opensBlock(lines: readonly string[], at: number): boolean {
  const line = lines[at] ?? "";
  return (ITEM.test(line) || HEADING.test(line)) && !TABLE_RULE.test(lines[at + 1] ?? "");
}

/** Parses up to a line that the parser too takes for the start of a top-level block, looking further until it does. */
function parseFrom(lines: readonly string[], start: number): { blocks: Block[]; end: number } {
  for (let end = start + 1; ; end += end - start) {
    while (end < lines.length && !opensBlock(lines, end)) end++;
    // The leading blank line keeps a rule from being read as front matter. A stray CR would shift every range after it.
    const stretch = lines.slice(start, end + 1).join("");
    const parsed = parseDocument(`\n${stretch.replaceAll(/\r(?!\n)/g, " ")}`).blocks;
    const blocks = parsed.flatMap((each) => (each.type === "list" ? each.children : each));
    for (const each of blocks) shift(each, start - 1);
    if (end >= lines.length) return { blocks, end };
    if (blocks.at(-1)?.start === end) return { blocks: blocks.slice(0, -1), end };
  }
}

function shift(moved: Block, lines: number): void {
  moved.start += lines;
  moved.end += lines;
  for (const child of moved.children) shift(child, lines);
}

function block(type: BlockType, start: number, end: number, text = "", level = 0): Block {
  return { type, start, end, children: [], text, level };
}
