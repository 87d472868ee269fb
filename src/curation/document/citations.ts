import type { Block, Document } from "../../markdown/document.js";
import { linesIn } from "../../markdown/lines.js";
import { type Citation, findCitations } from "../../model/entry/citations.js";

/** The blocks that hold a document's words: code and comments are left out. */
export function proseBlocks(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) =>
    ["paragraph", "heading", "row"].includes(block.type) ? [block] : proseBlocks(block.children),
  );
}

/** Each citation in these blocks of a document, with its one-based line. */
export function citationsIn(
  document: Document,
  blocks = proseBlocks(document.blocks),
): (Citation & { line: number })[] {
  return blocks.flatMap((block) => {
    const lines = linesIn(document, block);
    return findCitations(lines.join("\n")).map((cited) => {
      const offset = lines.findIndex((line) => line.replaceAll("\\", "/").includes(cited.ref));
      return { ...cited, line: block.start + Math.max(offset, 0) + 1 };
    });
  });
}
