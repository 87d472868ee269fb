import { allSections, headingKey } from "../../markdown/sections.js";
import type { IndexInput } from "../../search/catalog/indexing.js";
import { type ForeignFile, UPDATED_LINE } from "./foreign-file.js";
import { kindSuggestedBy } from "./foreign-kinds.js";
import { hasParts, isOnlyDetails } from "./record-parts.js";

// What stands among memory, and tells nothing about the project.

const ABOUT_THE_FILE =
  /\bthis (file|document|doc|log|ledger|page|section|folder|directory)\b|^\W*(append|add new|update (this|at))\b/i;
const ABOUT_THE_LIST = /\b(these|here|below|this (list|section))\b/i;
const LEADS_ON = /\b(below|following)\b|:$/i;
const ONLY_CODE = /^(```|~~~| {4})/;
/** What a site generator replaces, as with a table of contents. */
const SHORTCODE = /^\{[{%][^\n]*[}%]\}$/;
/** A line of an index, whose file is read for itself. */
const POINTER = /^\[[^\]\n]*\]\([^()/\s]+\.md\)( *[-—–:].*)?$/;
/** An item or a row that opens with a link to a document in any folder. Its heading or its column may stand before it. */
const OPENS_WITH_LINK = /^(?:[^[\n]{1,60}: )?\W{0,2}\[[^\]\n]*\]\([^():\s]+\.md\)/;
const POINTER_CHARACTERS = 200;

const NAMED_AS_QUIZ = /\b(quiz|exam|questionnaire|(smoke|self) (test|check)|answer key|how to (run|score)|scoring)\b/;
/** A question with no answer, though perhaps with a hint in brackets. */
const QUESTION = /\?[*_]*(\s+[*_]*\(.*\)[*_]*)?$/s;
const FEWEST_QUESTIONS = 4;

/** A code sample, a stamp, or the opening words about the file itself. */
export function saysNothing({ top }: ForeignFile, { text, kind, start = 0 }: IndexInput): boolean {
  const [first] = top.children;
  const block = top.blocks.find((one) => one.start === start);
  const isOfLessons = kind === "pitfall" || kind === "decision";
  const isPreface = first && (block?.type === "quote" || (block?.type === "paragraph" && isOfLessons));
  const isAboutFile =
    start < (first?.children[0]?.start ?? first?.start ?? top.blocks[1]?.start ?? 0) && ABOUT_THE_FILE.test(text);
  const isStamp = UPDATED_LINE.test(text) && text.length < 80;
  return (
    start < top.start ||
    isPreface ||
    isAboutFile ||
    isStamp ||
    isOnlyDetails(text) ||
    [ONLY_CODE, SHORTCODE, POINTER].some((sign) => sign.test(text))
  );
}

/** The first lines of the quotes that stand between a heading such as "Invariants" and its list, to say what goes there. */
export function captionsIn({ top }: ForeignFile): Set<number | undefined> {
  const captioned = allSections(top).filter(
    ({ heading, blocks: [first, second] }) =>
      first?.type === "quote" &&
      second?.type === "list" &&
      kindSuggestedBy(heading?.text ?? "") &&
      ABOUT_THE_LIST.test(first.children[0]?.text ?? ""),
  );
  return new Set(captioned.map(({ blocks }) => blocks[0]?.start));
}

/** Whether a whole file is a table of contents or a quiz. */
export function holdsNoMemory(file: ForeignFile, passages: readonly IndexInput[]): boolean {
  const body = passages.filter(({ start = 0 }) => start >= file.top.start);
  return isIndex(file, body) || isQuiz(file, body);
}

/** A page that is named for its records, and only introduces and lists them. */
function isIndex({ name, document, top }: ForeignFile, passages: readonly IndexInput[]): boolean {
  const points = ({ text }: IndexInput) =>
    SHORTCODE.test(text) || (OPENS_WITH_LINK.test(text) && text.length < POINTER_CHARACTERS);
  const introduces = ({ text, start }: IndexInput) =>
    top.blocks.some((block) => block.start === start && block.type === "paragraph") &&
    (ABOUT_THE_FILE.test(text) || LEADS_ON.test(text));
  return (
    ["decision", "pitfall"].includes(kindSuggestedBy(name) ?? "") &&
    passages.some(points) &&
    passages.every((passage) => points(passage) || introduces(passage)) &&
    !hasParts(document, top)
  );
}

/** Questions that test a reader. The project's own open questions are memory. */
function isQuiz({ name, top }: ForeignFile, passages: readonly IndexInput[]): boolean {
  const questions = passages.filter(({ text }) => QUESTION.test(text));
  if (questions.length < FEWEST_QUESTIONS || 2 * questions.length < passages.length) return false;
  const titles = [name, ...allSections(top).map(({ heading }) => heading?.text ?? "")];
  return titles.some((title) => NAMED_AS_QUIZ.test(headingKey(title)));
}
