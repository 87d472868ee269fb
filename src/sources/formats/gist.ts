import { headingOn, isHeadingLine } from "../../markdown/heading-line.js";
import { shorten } from "../../text/display.js";
import { sentencesOf } from "../../text/sentences.js";
import { UPDATED_LINE } from "./foreign-file.js";
import { CORE_PARTS, isDetail, LEFT_OUT, POINTS_PART, partNamed } from "./record-parts.js";

const GIST_CHARACTERS = 600;
/** A gist that is shorter than this takes a part of the next sentence, if not all of it fits. */
const ENOUGH_CHARACTERS = 150;
const SUMMARY = /^(summary|tl dr|tldr|outcome|current (state|status))$/;
const LINK = /!?\[((?:[^[\]\n]|\n(?!\n))*)\]\([^()\s]*\)/g;
const NUMBERED_POINT = /^[A-Z]?\d+[a-z]?[.)] \S+ \S/;
const NEW_BLOCK = /\n(?=[^\S\n]*(?:\n|[-*+] |\d+[.)] |#{1,6} ))/;

/** What a record comes to, in whole sentences: its decision, lesson or fix, else its summary, else its opening. */
export function gistOf(prose: readonly string[]): string {
  // A short record is its own gist, unless it is laid out under headings.
  const whole = opening(prose, Infinity);
  const isShort = whole.length <= GIST_CHARACTERS && !prose.some(isHeadingLine);
  if (isShort) return whole;
  const first = prose.find((line) => line.trim() && !isDetail(line)) ?? "";
  const opensWithContext = /^context\W*$/i.test(headingOn(first)?.text ?? "");
  const parts = [...CORE_PARTS, SUMMARY, ...(opensWithContext ? [POINTS_PART] : [])].map((name) =>
    opening(partNamed(prose, name) ?? []),
  );
  return parts.find(Boolean) ?? opening(prose);
}

/** The first sentences that fit. */
export function opening(prose: readonly string[], limit = GIST_CHARACTERS): string {
  let text = "";
  for (const sentence of blocksOf(prose).flatMap(wholeSentencesOf)) {
    if (sentence === LEFT_OUT && !text.endsWith(":")) continue;
    const longer = text ? `${text} ${sentence}` : sentence;
    if (longer.length > limit) return text.length < ENOUGH_CHARACTERS ? shorten(longer, limit) : withoutLeadIn(text);
    text = longer;
  }
  return text;
}

/** Paragraphs and list items. A heading leads in to what follows it, unless that is the first. */
function blocksOf(prose: readonly string[]): string[] {
  const lines = prose.map((line) => line.replace(/^ {0,3}> ?/, ""));
  const apart = lines.map((line) => (isHeadingLine(line) ? `${line}\n` : line));
  const blocks = withoutLinks(apart.join("\n")).split(NEW_BLOCK);
  const said = blocks.map(withoutDetails).filter(Boolean);
  return said.flatMap((block, index) => {
    const heading = headingOn(block)?.text;
    if (heading === undefined) return block;
    const isEmpty = isHeadingLine(said[index + 1] ?? "# ") || /^status$/i.test(heading);
    const isLabel = index === 0 && heading.split(" ").length < 5 && !NUMBERED_POINT.test(heading);
    return isEmpty || isLabel ? [] : `${heading.replace(/[.:]$/, "")}:`;
  });
}

/** A detail's own further lines go with it. */
function withoutDetails(block: string): string {
  let isIn = false;
  const lines = block.split("\n").filter((line) => {
    isIn = isDetail(line) || (UPDATED_LINE.test(line) && line.length < 80) || (isIn && /^\s/.test(line));
    return !isIn;
  });
  return lines.join("\n").trim();
}

function withoutLeadIn(text: string): string {
  const sentences = sentencesOf(text);
  if (!/:[^\w:]*$/.test(text) || text.endsWith(LEFT_OUT)) return text;
  return sentences.length > 1 ? sentences.slice(0, -1).join(" ") : `${text} ${LEFT_OUT}`;
}

export function withoutLinks(text: string): string {
  return text.replaceAll(LINK, "$1");
}

/** The number of a list item is no sentence of its own. */
function wholeSentencesOf(block: string): string[] {
  const [first = "", second, ...rest] = sentencesOf(block);
  if (second === undefined) return [first];
  return /^\d+\.$/.test(first) ? [`${first} ${second}`, ...rest] : [first, second, ...rest];
}
