import MarkdownIt from "markdown-it";
import { findFrontMatter } from "./front-matter-lines.js";
import { containsLine, isBlank, type LineRange, type Lines, splitLines, withoutEnding } from "./lines.js";

export type BlockType =
  "heading" | "paragraph" | "list" | "item" | "table" | "row" | "quote" | "fence" | "code" | "html" | "rule";

/** A block's range leaves out trailing blank lines. A table's first row is its header; the `---` line is in no row. */
export interface Block extends LineRange {
  type: BlockType;
  children: Block[];
  /** The source text of a heading or paragraph, without its markers. */
  text: string;
  /** A heading's level, else 0. */
  level: number;
}

/** Markdown as structure over untouched lines: `joinLines` gives back the exact text that was parsed. */
export interface Document extends Lines {
  /** Includes both `---` lines. */
  frontMatter: LineRange | undefined;
  blocks: Block[];
  /** The first line that is nested past `MAX_NESTING`. Soon after that the parser gives up on the rest of the file. */
  tooDeepAt: number | undefined;
}

/** In levels of a list. A quote counts half a level. */
export const MAX_NESTING = 40;

const BLOCK_TYPES: Record<string, BlockType> = {
  heading_open: "heading",
  paragraph_open: "paragraph",
  bullet_list_open: "list",
  ordered_list_open: "list",
  list_item_open: "item",
  table_open: "table",
  tr_open: "row",
  blockquote_open: "quote",
  fence: "fence",
  code_block: "code",
  html_block: "html",
  hr: "rule",
};

const TABLE_RULE_IN_ITEM = /^ {2}[:-][ :-]*\|[ |:-]*\n/;

// Link definitions leave no token, so they are read as the paragraphs that they look like.
const parser = new MarkdownIt({ html: true }).disable("reference");
type Tokens = ReturnType<typeof parser.parse>;

export function parseDocument(text: string): Document {
  const source = splitLines(text);
  const frontMatter = findFrontMatter(source.lines);
  const bodyStart = frontMatter?.end ?? 0;
  const body = source.lines.slice(bodyStart).map((line) => `${withoutEnding(line)}\n`);
  // The parser would take the first line of an item that opens with a table for the header of a table outside the list.
  for (const [index, line] of body.entries()) {
    if (TABLE_RULE_IN_ITEM.test(line) && body[index - 1]?.startsWith("- ")) body[index] = line.replaceAll("|", "!");
  }
  const tokens: Tokens = [];
  parser.block.parse(body.join(""), parser, {}, tokens);
  const tooDeep = tokens.find(({ level, map }) => map && level > 2 * MAX_NESTING + 1)?.map?.[0];
  const tooDeepAt = tooDeep === undefined ? undefined : tooDeep + bodyStart;
  return { ...source, frontMatter, blocks: toBlocks(tokens, source.lines, bodyStart), tooDeepAt };
}

function toBlocks(tokens: Tokens, lines: readonly string[], offset: number): Block[] {
  const top: Block[] = [];
  // Tokens that are no block of ours (cells, a table's head) repeat their parent, to keep the stack in step.
  const open: (Block | undefined)[] = [];
  for (const token of tokens) {
    const parent = open.at(-1);
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    if (token.type === "inline" && parent && parent.type !== "row") parent.text = token.content;
    const type = BLOCK_TYPES[token.type];
    let block: Block | undefined;
    if (type && token.map) {
      const start = token.map[0] + offset;
      let end = token.map[1] + offset;
      while (end > start + 1 && isBlank(lines[end - 1])) end--;
      block = { type, start, end, children: [], text: "", level: type === "heading" ? Number(token.tag[1]) : 0 };
      (parent?.children ?? top).push(block);
    }
    if (token.nesting === 1) open.push(block ?? parent);
  }
  return top;
}

/** The index of the first line that matches, and is not fenced code. */
export function lineOutsideCode({ lines, blocks }: Document, pattern: RegExp): number | undefined {
  const isCode = (line: number) => blocks.some((block) => block.type === "fence" && containsLine(block, line));
  const found = lines.findIndex((line, index) => pattern.test(line) && !isCode(index));
  return found < 0 ? undefined : found;
}

export function conflictLineIn(document: Document): number | undefined {
  return lineOutsideCode(document, /^<{7}\s/);
}
