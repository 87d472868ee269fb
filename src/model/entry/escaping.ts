// Reversible escaping, so that any text stays the text of one list item: in the file, in a terminal and rendered.

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const BLOCK_START = String.raw`#{1,6}(?:\s|$)|[-=_*][-=_*\s]*$|\[[ xX]\](?:\s|$)`;
const DETAIL_START = "[-*+] (?:Why|Evidence):";
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

interface Rule {
  escape(line: string): string;
  unescape(line: string): string;
}

/** Puts a backslash before a line that starts with `pattern`. */
function leading(pattern: string): Rule {
  const bare = new RegExp(String.raw`^(\s*)(?=\\*(?:${pattern}))`);
  const escaped = new RegExp(String.raw`^(\s*)\\(?=\\*(?:${pattern}))`);
  return { escape: (line) => line.replace(bare, "$1\\"), unescape: (line) => line.replace(escaped, "$1") };
}

function outsideCodeSpans(line: string, change: (part: string) => string): string {
  return line.replaceAll(/(`+)[^`]+\1|[^`]+/g, (part, ticks: string | undefined) => (ticks ? part : change(part)));
}

const html: Rule = {
  escape: (line) => outsideCodeSpans(line, (part) => part.replaceAll(/(?<!\\)(\\*)<(?=[A-Za-z/!?])/g, "$1$1\\<")),
  unescape: (line) =>
    outsideCodeSpans(line, (part) =>
      part.replaceAll(
        /(?<!\\)((?:\\\\)*)\\<(?=[A-Za-z/!?])/g,
        (_, pairs: string) => `${pairs.slice(pairs.length / 2)}<`,
      ),
    ),
};

const metadata: Rule = {
  escape: (line) => line.replaceAll(/<(\\*!--\s*memnyx)/g, "<\\$1"),
  unescape: (line) => line.replaceAll(/<\\(\\*!--\s*memnyx)/g, "<$1"),
};

const controls: Rule = {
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

export function escapeText(text: string): string {
  let fence: string | undefined;
  const escaped = text.split("\n").map((line) => {
    const result = (fence ? IN_CODE : IN_PROSE).reduce((current, rule) => rule.escape(current), line);
    fence = fenceAfter(result, fence);
    return result;
  });
  return escaped.join("\n");
}

export function unescapeText(text: string): string {
  let fence: string | undefined;
  const plain = text.split("\n").map((line) => {
    const result = (fence ? IN_CODE : IN_PROSE).reduceRight((current, rule) => rule.unescape(current), line);
    fence = fenceAfter(line, fence);
    return result;
  });
  return plain.join("\n");
}

function fenceAfter(line: string, open: string | undefined): string | undefined {
  const found = FENCE.exec(line)?.[1];
  if (!open) return found;
  return found?.startsWith(open) && line.trim() === found ? undefined : open;
}

// A paragraph has no list item around it to end a fence or to keep a line from being taken for an entry.
const PARAGRAPH_RULES = [controls, metadata, html, leading(String.raw`${BLOCK_START}|>|[-*+](?:\s|$)|\`{3}|~{3}|<{7}`)];

/** Text as paragraphs of their own, such as a goal or an outcome. */
export function escapeProse(text: string): string[] {
  return normalizeText(text)
    .split("\n")
    .map((line) => PARAGRAPH_RULES.reduce((current, rule) => rule.escape(current), line.trimStart()))
    .map((line) => line.replace(/^\d+(?=\\*[.)](?:\s|$))/, "$&\\"));
}

export function unescapeProse(lines: readonly string[]): string {
  return lines
    .map((line) => line.replace(/^(\d+)\\(?=\\*[.)](?:\s|$))/, "$1"))
    .map((line) => PARAGRAPH_RULES.reduceRight((current, rule) => rule.unescape(current), line))
    .join("\n");
}

/** What is stored of the text that was given: LF endings, and no space at the end of a line or around the whole. */
export function normalizeText(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
