import { isOneComment } from "./comments.js";
import type { Block, Document } from "./document.js";
import { containsLine, editLines, isBlank, type LineEdit, type LineRange, linesIn } from "./lines.js";
import { parseListItem } from "./list-item.js";
import { type Section, sectionTree } from "./sections.js";

/** A section's own blocks, without rules and without the comments that only say what belongs there. */
export function contentBlocks(document: Document, section: Pick<Section, "blocks">): Block[] {
  const isPlaceholder = (block: Block) => block.type === "html" && isOneComment(linesIn(document, block).join("\n"));
  return section.blocks.filter((block) => block.type !== "rule" && !isPlaceholder(block));
}

/** Replaces what stands directly under a heading. Subsections stay. */
export function replaceBody(document: Document, section: Section, lines: readonly string[]): string {
  const afterHeading = section.heading?.end ?? section.start;
  const start = section.blocks[0]?.start ?? afterHeading;
  const end = section.blocks.at(-1)?.end ?? afterHeading;
  return editLines(document, [paddedEdit(document, { start, end, lines })]);
}

/** Adds `- ` items to the end of a section, in the style of the list that it ends with. */
export function appendItems(document: Document, section: Section, items: readonly (readonly string[])[]): string {
  const last = contentBlocks(document, section).at(-1);
  if (last?.type === "list") {
    const model = document.lines[last.children.at(-1)?.start ?? last.start] ?? "";
    const lines = items.flatMap((item, index) => restyle(item, model, index + 1));
    return editLines(document, [{ start: last.end, end: last.end, lines }]);
  }
  if (last) return insertBlock(document, items.flat(), last.end);
  // A lone comment is a placeholder and gives way. Anything more was put there by someone, and stays.
  const [only, ...others] = section.blocks;
  if (others.length === 0 && only?.type !== "rule") return replaceBody(document, section, items.flat());
  const at = section.blocks.findLast((block) => block.type !== "rule")?.end ?? section.heading?.end ?? section.start;
  return insertBlock(document, items.flat(), at);
}

/** A new file with a title and empty sections, each with a comment that says what belongs there. */
export function emptyDocument(
  title: string,
  purposes: readonly (readonly [heading: string, purpose: string])[],
): string {
  return `# ${title}\n${purposes.map(([heading, purpose]) => `\n## ${heading}\n\n<!-- ${purpose} -->\n`).join("")}`;
}

/** Adds a block at the end of the file, or before line `at`. */
export function insertBlock(document: Document, lines: readonly string[], at = document.lines.length): string {
  return editLines(document, [paddedEdit(document, { start: at, end: at, lines })]);
}

function paddedEdit({ lines }: Document, edit: LineEdit): LineEdit {
  const before = edit.start > 0 && !isBlank(lines[edit.start - 1]) ? [""] : [];
  const after = edit.end < lines.length && !isBlank(lines[edit.end]) ? [""] : [];
  return { ...edit, lines: [...before, ...edit.lines, ...after] };
}

/** A `- ` item with the marker of the line `model`, whose number goes up by `step`. */
export function restyle(item: readonly string[], model: string, step: number): string[] {
  const { marker, number } = parseListItem(model);
  const next = `${marker.trimEnd().replace(/\d+/, String(Number(number) + step)) || "-"} `;
  return item.map((line, index) => line && (index === 0 ? next : " ".repeat(next.length)) + line.slice(2));
}

/** These lines, and the headings that would be left with nothing under them. A file keeps its title. */
export function withEmptiedSections(document: Document, removed: readonly LineRange[]): LineRange[] {
  const { lines } = document;
  const isRemoved = ({ start, end }: LineRange) => removed.some((range) => range.start <= start && end <= range.end);
  const isEmptied = ({ heading, blocks, children }: Section): boolean =>
    (heading?.level ?? 0) > 1 &&
    blocks.length + children.length > 0 &&
    blocks.every(isRemoved) &&
    children.every(isEmptied);
  const emptiedIn = (section: Section): Section[] =>
    isEmptied(section) ? [section] : section.children.flatMap(emptiedIn);
  const sections: LineRange[] = [];
  for (const { start, end } of emptiedIn(sectionTree(document))) {
    const adjoining = sections.at(-1)?.end === start ? sections.pop() : undefined;
    sections.push({ start: adjoining?.start ?? start, end });
  }
  const rest = removed.filter(({ start }) => !sections.some((section) => containsLine(section, start)));
  const last = sections.at(-1);
  const canTake = (line: number) =>
    line >= 0 && isBlank(lines[line]) && !rest.some((range) => containsLine(range, line));
  // The last section has no gap after it, and takes the one before it.
  while (last?.end === lines.length && canTake(last.start - 1)) last.start--;
  return [...sections, ...rest];
}
