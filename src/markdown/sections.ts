import type { Block, Document } from "./document.js";
import { containsLine, type LineRange } from "./lines.js";

/** A heading and all that stands under it, subsections included. The root has no heading. */
export interface Section extends LineRange {
  heading: Block | undefined;
  /** The blocks between the heading and the first subsection. */
  blocks: Block[];
  children: Section[];
}

export function sectionTree(document: Document): Section {
  const end = document.lines.length;
  const root: Section = { heading: undefined, start: document.frontMatter?.end ?? 0, end, blocks: [], children: [] };
  const open = [root];
  for (const block of document.blocks) {
    let parent = open.at(-1) ?? root;
    if (block.type !== "heading") {
      parent.blocks.push(block);
      continue;
    }
    while (parent.heading && parent.heading.level >= block.level) {
      parent.end = block.start;
      open.pop();
      parent = open.at(-1) ?? root;
    }
    const section: Section = { heading: block, start: block.start, end, blocks: [], children: [] };
    parent.children.push(section);
    open.push(section);
  }
  return root;
}

/** A section and all its descendants, in file order. */
export function allSections(section: Section): Section[] {
  return [section, ...section.children.flatMap(allSections)];
}

export function listItems(section: Section): Block[] {
  return section.blocks.flatMap((block) => (block.type === "list" ? block.children : []));
}

/** A heading as it is compared: lower case, without emoji, emphasis, punctuation or a leading number. */
export function headingKey(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .replace(/^\d{1,2} (?=\p{L})/u, "");
}

/**
 * The first section with one of these titles, or with such a title and then a suffix: "Status (May 3)".
 * Sections under one of the titles in `outside` are passed over.
 */
export function findSection(
  document: Document,
  titles: readonly string[],
  outside: readonly string[] = [],
): Section | undefined {
  const keys = titles.map(headingKey);
  const skipped = outside.length > 0 ? findSection(document, outside) : undefined;
  const sections = allSections(sectionTree(document)).filter(({ start }) => !containsLine(skipped, start));
  const titled = (title: (heading: string) => string) =>
    sections.find(({ heading }) => heading && keys.includes(headingKey(title(heading.text))));
  return titled((heading) => heading) ?? titled(withoutSuffix);
}

/** "Status" for "Status (May 3)" and for "Status — green". */
export function withoutSuffix(heading: string): string {
  return heading.replace(/(?:\(|\s[-–—]\s).*$/s, "");
}
