import { fenceAfter, MATH_FENCE } from "../../markdown/fences.js";
import { unwrapped } from "../../text/compare.js";

// Reversible escaping, so that any text stays the text of one list item: in the file, in a terminal and rendered.

const NO_BREAK = String.raw`\u00A0\u2007\u202F`;
const BLOCK_START = String.raw`#{1,6}(?:\s|$)|[-=_*][-=_*\s]*$|\[[ xX]\](?:\s|$)`;
/** How the line of a reason or of evidence opens. Text that was pasted, or typed in French, has no-break spaces. */
export const DETAIL_START = `[-*+](?: | *[${NO_BREAK}][ ${NO_BREAK}]*)(Why|Evidence)[${NO_BREAK}]?:`;
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

interface Escape {
  escape(line: string): string;
  unescape(line: string): string;
}

/** Puts a backslash before a line that starts with `pattern`. */
function leading(pattern: string): Escape {
  const bare = new RegExp(String.raw`^(\s*)(?=\\*(?:${pattern}))`);
  const escaped = new RegExp(String.raw`^(\s*)\\(?=\\*(?:${pattern}))`);
  return { escape: (line) => line.replace(bare, "$1\\"), unescape: (line) => line.replace(escaped, "$1") };
}

/**
 * Stored texts were escaped by this rule, so it must not change, though Markdown's own is stricter: text is code if
 * backticks stand on both sides of it, and the closing run then gives up as many as the shorter of the two has.
 */
function outsideCodeSpans(line: string, change: (part: string) => string): string {
  const parts = line.split(/(`+)/);
  let open = 0;
  const converted = parts.map((part, index) => {
    if (index % 2 === 1) {
      open = part.length - Math.min(open, part.length);
      return part;
    }
    return open > 0 && index + 1 < parts.length ? part : change(part);
  });
  return converted.join("");
}

const html: Escape = {
  escape: (line) => outsideCodeSpans(line, (part) => part.replaceAll(/(?<!\\)(\\*)<(?=[A-Za-z/!?])/g, "$1$1\\<")),
  unescape: (line) =>
    outsideCodeSpans(line, (part) =>
      part.replaceAll(
        /(?<!\\)((?:\\\\)*)\\<(?=[A-Za-z/!?])/g,
        (_, pairs: string) => `${pairs.slice(pairs.length / 2)}<`,
      ),
    ),
};

const metadata: Escape = {
  escape: (line) => line.replaceAll(/<(\\*!--\s*memnyx)/g, "<\\$1"),
  unescape: (line) => line.replaceAll(/<\\(\\*!--\s*memnyx)/g, "<$1"),
};

const controls: Escape = {
  escape: (line) =>
    line.replaceAll(/&(?=(?:amp;)*#\d+;)/g, "&amp;").replaceAll(UNPRINTABLE, (found) => `&#${found.charCodeAt(0)};`),
  unescape: (line) =>
    line
      .replaceAll(/&#(\d{1,4});/g, (whole, code: string) => {
        const character = String.fromCharCode(Number(code));
        return character.search(UNPRINTABLE) === 0 ? character : whole;
      })
      .replaceAll(/&amp;(?=(?:amp;)*#\d+;)/g, "&"),
};

const IN_CODE = [controls, metadata, leading(DETAIL_START)];
const IN_PROSE = [...IN_CODE, html, leading(BLOCK_START)];

export const escapeText = (text: string): string => convert(text, "escape");

export const unescapeText = (text: string): string => (/[\\&]/.test(text) ? convert(text, "unescape") : text);

function convert(text: string, direction: keyof Escape): string {
  let fence: string | undefined;
  const convertLine = (line: string) => {
    const converted = applyEscapes(fence ? IN_CODE : IN_PROSE, direction, line);
    // Both directions follow the fences of the escaped text.
    fence = fenceAfter(direction === "escape" ? converted : line, fence);
    return converted;
  };
  return text.split("\n").map(convertLine).join("\n");
}

function applyEscapes(escapes: readonly Escape[], direction: keyof Escape, line: string): string {
  return (direction === "escape" ? escapes : escapes.toReversed()).reduce((text, one) => one[direction](text), line);
}

// A paragraph has no list item around it to end a fence or to keep a line from being taken for an entry.
const PARAGRAPH_START = String.raw`${BLOCK_START}|>|[-*+](?:\s|$)|\`{3}|~{3}|<{7}|${MATH_FENCE}`;
const PARAGRAPH_RULES = [controls, metadata, html, leading(PARAGRAPH_START)];

/** Any text as a list item of one line. */
export function asItem(text: string): string {
  return `- ${escapeText(unwrapped(text))}`;
}

/** Text as paragraphs of their own, such as a goal or an outcome. */
export function escapeProse(text: string): string[] {
  return normalizeText(text)
    .replaceAll(/\n{3,}/g, "\n\n")
    .split("\n")
    .map((line) => applyEscapes(PARAGRAPH_RULES, "escape", line.trimStart()))
    .map((line) => line.replace(/^\d+(?=\\*[.)](?:\s|$))/, "$&\\"));
}

export function unescapeProse(lines: readonly string[]): string {
  if (!lines.some((line) => /[\\&]/.test(line))) return lines.join("\n");
  return lines
    .map((line) => line.replace(/^(\d+)\\(?=\\*[.)](?:\s|$))/, "$1"))
    .map((line) => applyEscapes(PARAGRAPH_RULES, "unescape", line))
    .join("\n");
}

/** What is stored of the text that was given: LF endings, and no space at the end of a line or around the whole. */
export function normalizeText(text: string): string {
  if (!/[\r\n]/.test(text)) return text.trim();
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
