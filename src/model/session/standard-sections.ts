import { type Block, type Document, parseDocument } from "../../markdown/document.js";
import { isBlank, type LineRange, linesIn, splitLines, withoutLines } from "../../markdown/lines.js";
import { contentBlocks } from "../../markdown/section-edits.js";
import { allSections, findSection, headingKey, type Section, sectionTree } from "../../markdown/sections.js";
import { unescapeProse } from "../entry/escaping.js";
import { headingsOf, KINDS, kindNamed } from "../entry/kinds.js";
import { ANCHOR_HEADING, readAnchor, renderAnchor } from "./anchor.js";

/** The sections that a session starts with, and the prompt that stands in each until something is written there. */
export const SECTIONS = {
  Goal: "What this session is for.",
  "Key Decisions": "One item for each decision, with its reason and what was ruled out.",
  Approach: "How the work was done.",
  "Problems Encountered": "One item for each problem, with its cause and its fix.",
  Outcome: "Where the work stands at the end.",
  "Follow-ups": "One checkbox for each thing left to do.",
} as const;

const PROMPTS = Object.values(SECTIONS).map((prompt) => `<!-- ${prompt} -->`);

export function proseOf(document: Document, title: string): string | undefined {
  const section = findSection(document, [title]);
  const blocks = section ? contentBlocks(document, section) : [];
  return blocks.map((block) => unescapeProse(linesIn(document, block))).join("\n\n") || undefined;
}

/** The standard sections that the file does not have. */
export function absentSections(document: Document): string[] {
  return Object.keys(SECTIONS).filter((title) => !standardSection(document, title));
}

/** The standard sections that say nothing, whether the file has their headings or not. */
export function emptySections(document: Document): string[] {
  return Object.keys(SECTIONS).filter((title) => {
    const section = standardSection(document, title);
    return !section || allSections(section).every((part) => contentBlocks(document, part).length === 0);
  });
}

export function standardSection(document: Document, title: string): Section | undefined {
  const kind = kindNamed(title);
  if (kind) return findSection(document, headingsOf(kind));
  return findSection(document, title === "Outcome" ? [title, "Accomplished"] : [title]);
}

/**
 * A session's text without what memnyx put there for the time that it is open: the prompts, the headings with nothing
 * under them, and a replay anchor that only has git's state. Whatever a person or an agent wrote stays.
 * With `finalized`, another copy's text, only those parts go that this copy is without.
 */
export function withoutScaffolding(text: string, finalized = ""): string {
  const [document, other] = [parseDocument(text), parseDocument(finalized)];
  const ownTitles = [...Object.keys(SECTIONS), ...Object.values(KINDS).map(({ heading }) => heading)].map(headingKey);
  const unused = allSections(sectionTree(document)).flatMap((section): LineRange[] => {
    const { heading, blocks, children } = section;
    if (!heading || heading.level === 1) return [];
    const prompt = promptIn(document, blocks[0]);
    const isEmpty = children.length === 0 && blocks.length === (prompt ? 1 : 0);
    if (isEmpty && ownTitles.includes(headingKey(heading.text)) && !findSection(other, [heading.text]))
      return [section];
    if (!prompt || !blocks[0] || finalized.includes(prompt)) return [];
    return [{ start: blocks[0].start, end: (blocks[1] ?? children[0])?.start ?? section.end }];
  });
  if (!findSection(other, [ANCHOR_HEADING])) unused.push(...automaticAnchor(document));

  const shorter = withoutLines(document, unused);
  return unused.some(({ end }) => end === document.lines.length) ? withoutBlankEnd(shorter) : shorter;
}

function promptIn(document: Document, block: Block | undefined): string | undefined {
  const written = block?.type === "html" ? linesIn(document, block).join("\n").trim() : undefined;
  return PROMPTS.find((prompt) => prompt === written);
}

/** The anchor's section, if it is exactly what a checkpoint writes when it is told nothing. */
function automaticAnchor(document: Document): Section[] {
  const [section, anchor] = [findSection(document, [ANCHOR_HEADING]), readAnchor(document)];
  if (!section || !anchor) return [];
  const task = anchor.task && proseOf(document, "Goal")?.split("\n")[0];
  const automatic = renderAnchor({ ...anchor, task, next: undefined, tests: undefined, questions: [], context: [] });
  return linesIn(document, section).join("\n").trimEnd() === automatic.join("\n") ? [section] : [];
}

function withoutBlankEnd(text: string): string {
  const source = splitLines(text);
  const start = source.lines.findLastIndex((line) => !isBlank(line)) + 1;
  return withoutLines(source, [{ start, end: source.lines.length }]);
}
