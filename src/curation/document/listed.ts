import type { Block, Document } from "../../markdown/document.js";
import { linesIn } from "../../markdown/lines.js";
import { oneLine } from "../../text/text.js";
import { fromLine } from "./draft.js";
import { placesIn } from "./places.js";
import { coreText } from "./wording.js";

/** A list item as it stands in a file. */
export interface Listed {
  trail: string[];
  /** All of it, with what is nested under it. */
  block: Block;
  /** Its own text. */
  paragraph: Block;
  nested: boolean;
  /** The indent and the bullet or number. */
  marker: string;
  /** What is between the brackets of its checkbox, if it has one. */
  tick: string | undefined;
  /** Without the checkbox and the comments that trail it. */
  text: string;
  /** The same, as the file spells it. */
  source: string;
  comments: string;
  core: string;
}

const LEAD = /^(\s*(?:[-*+]|\d+[.)])\s+)(?:\[([ xX~/-])\]\s+)?/;
const TRAILING_COMMENTS = /(?: ?(?<!\\)<!--(?:(?!-->).)*-->)+$/;

/** Every list item, nested ones too, in file order. */
export function listedIn(document: Document): Listed[] {
  const visit = (blocks: Block[], trail: string[], nested: boolean): Listed[] =>
    blocks
      .flatMap((block) => (block.type === "list" ? block.children : []))
      .flatMap((block) => [...describe(document, block, trail, nested), ...visit(block.children, trail, true)]);
  return placesIn(document).flatMap(({ section, trail }) => visit(section.blocks, trail, false));
}

function describe(document: Document, block: Block, trail: string[], nested: boolean): Listed[] {
  const [paragraph] = block.children;
  if (paragraph?.type !== "paragraph" || paragraph.start !== block.start) return [];
  const whole = linesIn(document, paragraph).join("\n");
  const [lead = "", marker = "", tick] = LEAD.exec(whole) ?? [];
  const line = oneLine(whole.slice(lead.length));
  const comments = TRAILING_COMMENTS.exec(line)?.[0] ?? "";
  const source = line.slice(0, line.length - comments.length);
  const text = fromLine(source);
  return [{ trail, block, paragraph, nested, marker, tick, text, source, comments, core: coreText(text) }];
}

/** The core text of the first cell of each row in these blocks' tables. */
export function rowNames(document: Document, blocks: readonly Block[]): string[] {
  const rows = blocks.flatMap((block) => (block.type === "table" ? block.children.slice(1) : []));
  return rows.map(({ start }) => coreText(document.lines[start]?.replace(/^\s*\|/, "").split("|")[0] ?? ""));
}
