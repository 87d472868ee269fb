import { firstIndexWhere } from "../text/bisect.js";
import { LETTER, LetterPattern } from "../text/letter-pattern.js";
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
  const all: Section[] = [];
  function visit(one: Section): void {
    all.push(one);
    one.children.forEach(visit);
  }
  visit(section);
  return all;
}

export function listItems(section: Section): Block[] {
  return section.blocks.flatMap((block) => (block.type === "list" ? block.children : []));
}

const BETWEEN_WORDS = new LetterPattern(String.raw`[^\p{L}\p{N}]+`, "g");
const LEADING_NUMBER = new LetterPattern(String.raw`^\d{1,2} (?=\p{L})`);

/** A heading as it is compared: lower case, without emoji, emphasis, punctuation or a leading number. */
export function headingKey(text: string): string {
  // Most headings are a few plain words, and a session has each of them compared many times.
  if (/^[A-Za-z]+(?: [A-Za-z]+)*$/.test(text)) return text.toLowerCase();
  const lower = text.normalize("NFKC").toLowerCase();
  return lower.replaceAll(BETWEEN_WORDS.for(lower), " ").trim().replace(LEADING_NUMBER.for(lower), "");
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

// "Backlog (Q3)", "TODO: auth", "Roadmap 2027", "Next steps for v2" and "TODO list", but not "Roadmap history".
const QUALIFIER = /[(:[,|—–]|\s-+\s|\s(?:as of|updated|on|for|so far|list|items|tasks|log)\b|\s[vq]?\d/i;
const CLOSED =
  /(?<!\b(?:not|not yet|be) )\b(?:completed?|done|finished|shipped|delivered|closed|resolved|answered|archived?|history|old|past|previous|obsolete|superseded|deprecated|rejected|cancell?ed|abandoned|dropped)\b/;

/** Whether a heading says that what stands under it is over. */
export function isClosed(heading: string): boolean {
  return CLOSED.test(headingKey(heading));
}

/**
 * Of these sections, the one to add to: that with the earliest of the titles, else one with a title and a qualifier.
 * Unlike `findSection`, which is for reading, it passes over "Roadmap (done)".
 */
export function sectionToExtend(sections: readonly Section[], titles: readonly string[]): Section | undefined {
  const keys = titles.map(headingKey);
  const headed = sections.flatMap((section) => (section.heading ? { section, text: section.heading.text } : []));
  const exact = keys.flatMap((key) => headed.filter(({ text }) => headingKey(text) === key));
  const isQualified = ({ text }: { text: string }) => {
    const start = Math.max(text.search(LETTER.for(text)), 0);
    const cut = start + text.slice(start).search(QUALIFIER);
    return cut > start && keys.includes(headingKey(text.slice(0, cut))) && !isClosed(text.slice(cut));
  };
  return (exact[0] ?? headed.find(isQualified))?.section;
}

/** The top-level blocks that reach into these lines, found without going through all the others. */
export function blocksIn({ blocks }: Document, { start, end }: LineRange): Block[] {
  const firstThat = (holds: (block: Block) => boolean) =>
    firstIndexWhere(blocks.length, (at) => holds(blocks[at] as Block));
  return blocks.slice(
    firstThat((block) => block.end > start),
    firstThat((block) => block.start >= end),
  );
}
