import { trailingComments } from "../../markdown/comments.js";
import type { Block, Document } from "../../markdown/document.js";
import { linesIn } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { unwrapped } from "../../text/compare.js";
import { fromLine } from "./draft.js";
import { placesIn } from "./places.js";
import { coreText } from "./wording.js";

/** A list item as it stands in a file. */
export interface ListedItem {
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

/** Every list item, nested ones too, in file order. */
export function listedIn(document: Document): ListedItem[] {
  const visit = (blocks: Block[], trail: string[], nested: boolean): ListedItem[] =>
    blocks
      .flatMap((block) => (block.type === "list" ? block.children : []))
      .flatMap((block) => [...describe(document, block, trail, nested), ...visit(block.children, trail, true)]);
  return placesIn(document).flatMap(({ section, trail }) => visit(section.blocks, trail, false));
}

function describe(document: Document, block: Block, trail: string[], nested: boolean): ListedItem[] {
  const [paragraph] = block.children;
  if (paragraph?.type !== "paragraph" || paragraph.start !== block.start) return [];
  const { marker, tick, content } = parseListItem(linesIn(document, paragraph).join("\n"));
  const line = unwrapped(content);
  const comments = trailingComments(line);
  const source = line.slice(0, line.length - comments.length);
  const text = fromLine(source);
  return [{ trail, block, paragraph, nested, marker, tick, text, source, comments, core: coreText(text) }];
}
