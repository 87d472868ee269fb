import type { Block, Document } from "./document.js";

/** The cells of a table's row, as they are written. */
export function cellsIn(row = ""): string[] {
  const inner = row.trim().replaceAll(/^\||(?<!\\)\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim());
}

/** The tables among these blocks: the cells of each, row by row, its header first. */
export function tablesIn({ lines }: Document, blocks: readonly Block[]): string[][][] {
  const textsIn = ({ start }: Block) => cellsIn(lines[start]).map((cell) => cell.replaceAll("\\|", "|"));
  return blocks.filter(({ type }) => type === "table").map((table) => table.children.map(textsIn));
}
