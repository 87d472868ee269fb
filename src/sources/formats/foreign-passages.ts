import { withoutComments } from "../../markdown/comments.js";
import type { Block, Document } from "../../markdown/document.js";
import { linesIn } from "../../markdown/lines.js";
import { headingKey, type Section, sectionTree } from "../../markdown/sections.js";
import { tablesIn } from "../../markdown/tables.js";
import { ENTRY_ID_DIGITS, type Kind, MAX_ENTRY_CHARACTERS, type PlacedEntry } from "../../model/entry/entry.js";
import { entryForId } from "../../model/entry/entry-syntax.js";
import type { IndexInput } from "../../search/catalog/indexing.js";
import { comparableText, outlineText } from "../../text/compare.js";
import { findDate, leadingDate } from "../../text/dates.js";
import { shorten } from "../../text/display.js";
import { addTo } from "../../text/groups.js";
import { shortHash } from "../../text/hash.js";
import { kindSuggestedBy, kindUnder } from "./foreign-kinds.js";

/** What a passage takes from its file and from the headings above it. */
export interface PassageDefaults {
  /** Keeps the ids of one file apart from another's. */
  idSeed: string;
  kind: Kind;
  context: string;
  at?: string | undefined;
}

type Passage = Pick<PlacedEntry, "text" | "start" | "at" | "done">;

const CONTINUATION = /^\W*(why|how to apply|rationale|reason|fix|rule)\b[*_]*:/i;
export const SKIPPED_SECTION = /^(replay anchor|(table of )?contents$)/;
const PLACEHOLDER = /^\W*(none|nothing|tbd|todo|n\/a)( \w+)?( yet)?\W*$/i;
const FRAGMENT_CHARACTERS = 60;
const SHORT_LIST_CHARACTERS = 600;

/**
 * Cuts free-form Markdown into list items, table rows, and paragraphs with what belongs to them. Stored entries refer
 * to passages by id, so where it cuts must never change.
 */
export function readPassages(document: Document, file: PassageDefaults): IndexInput[] {
  const found = new Map<string, IndexInput[]>();

  function visit(section: Section, outer: PassageDefaults): void {
    const title = section.heading?.text ?? "";
    if (SKIPPED_SECTION.test(headingKey(title))) return;
    const date = findDate(title, "compact")?.date;
    const isSubheading = (section.heading?.level ?? 0) > 1 && !date;
    const kind = kindUnder(title, outer.kind);
    const here = { ...outer, kind, at: date ?? outer.at, context: `${outer.context} ${title}` };
    for (const passage of passagesOf(document, section)) {
      if (!/\p{L}.*\p{L}/su.test(passage.text) || PLACEHOLDER.test(passage.text)) continue;
      // A few words mean little without their heading, unless it only names their kind.
      const needsTitle = passage.text.length < FRAGMENT_CHARACTERS && isSubheading && !kindSuggestedBy(title);
      const id = shortHash(`${file.idSeed}\n${outlineText(passage.text)}`, ENTRY_ID_DIGITS);
      addTo(found, id, {
        ...passage,
        id,
        kind: passage.done === undefined || kind === "risk" || kind === "question" ? kind : "followup",
        text: shorten(needsTitle ? `${title}: ${passage.text}` : passage.text, MAX_ENTRY_CHARACTERS),
        at: passage.at ?? here.at,
        context: here.context,
        evidence: [],
        supersedes: [],
        buildsOn: [],
      });
    }
    for (const child of section.children) visit(child, here);
  }

  visit(sectionTree(document), file);
  return [...found.values()].flatMap(withOwnIds);
}

/** Of the passages that derive one id, the last has it. Each of the others that says something else gets its own. */
function withOwnIds(passages: readonly IndexInput[]): IndexInput[] {
  if (passages.length === 1) return [...passages];
  const distinct = new Map(passages.map((passage) => [`${passage.kind}\n${comparableText(passage.text)}`, passage]));
  return [...distinct].map(([meaning, passage]) =>
    passage === passages.at(-1) ? passage : { ...passage, id: shortHash(`${passage.id}\n${meaning}`, ENTRY_ID_DIGITS) },
  );
}

function passagesOf(document: Document, section: Section): Passage[] {
  const { heading, blocks, children } = section;
  const textOf = (block: Block) => visibleText(linesIn(document, block));
  // A heading that states something, with prose under it, is the first line of one entry.
  const isStatement = heading && heading.level > 1 && children.length === 0 && heading.text.split(" ").length > 5;
  if (isStatement && blocks[0]?.type === "paragraph") {
    return [{ text: `${heading.text}: ${blocks.map(textOf).join("\n\n")}`, start: heading.start }];
  }
  const passages: Passage[] = [];
  for (const block of blocks) {
    const text = textOf(block);
    const last = passages.at(-1);
    const isAnnounced = /:[*_]*$/.test(last?.text ?? "") && text.length < SHORT_LIST_CHARACTERS;
    const isCode = block.type === "fence" || block.type === "code";
    if (last && (isCode || isAnnounced || CONTINUATION.test(text))) last.text += `\n${text}`;
    else if (block.type === "list") passages.push(...block.children.map((item) => itemPassage(document, item)));
    else if (block.type === "table") passages.push(...rowPassages(document, block));
    else if (block.type === "paragraph" || block.type === "quote" || isCode)
      passages.push({ text: text.replaceAll(/^> ?/gm, ""), start: block.start, at: leadingDate(text) });
  }
  // What is left of a lead-in whose long list became entries of its own.
  return passages.filter(({ text }) => text.length > 60 || !/:[*_]*$/.test(text));
}

function itemPassage(document: Document, item: Block): Passage {
  const { text, why, evidence, done } = entryForId(document, item);
  const created = /<!--(?:(?!<!--)[^>])*\bcreated: *([\d-]+)/.exec(text)?.[1];
  const whole = visibleText([text, ...(why ? [`Why: ${why}`] : []), ...evidence]);
  return { text: whole, start: item.start, at: findDate(created ?? "", "compact")?.date ?? leadingDate(text), done };
}

function rowPassages(document: Document, table: Block): Passage[] {
  const [header = [], ...rows] = tablesIn(document, [table]).flat();
  return rows.map((cells, index) => ({
    text: cells
      .flatMap((cell, column) => cell && [header[column], cell].filter(Boolean).join(": "))
      .filter(Boolean)
      .join("; "),
    start: table.children[index + 1]?.start ?? table.start,
    at: cells.map(leadingDate).find(Boolean),
    done: cells.some((cell) => /^\W*(closed|resolved|done|mitigated)\W*$/i.test(cell)) || undefined,
  }));
}

/** What a reader of the rendered file sees of these lines. */
export function visibleText(lines: readonly string[]): string {
  return withoutComments(lines.join("\n")).trim();
}
