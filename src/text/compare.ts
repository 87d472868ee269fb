import { CODE, codeIn, outsideCode } from "./code-spans.js";
import { oneLine } from "./display.js";
import { LetterPattern } from "./letter-pattern.js";

const QUOTED_OR_SPACE = /("[^"\n]*"|(?<!\w)'[^'\n]*'(?!\w))|\s{2,}|[^\S ]/g;
// The stars of `a/**/b` and of `**kwargs` are no emphasis.
const BOLD = new LetterPattern(
  String.raw`(?<![^\s(["])\*\*(?=[\p{L}\p{N}["${CODE}])([^*]*)(?<![\s/])\*\*(?![\w/*])`,
  "g",
);
// A dot after a space, a slash or another dot is a path, as in `git add .`.
const FULL_STOP = new LetterPattern(String.raw`(?<=[\p{L}\p{M}\p{N})\]"'”’%${CODE}]|\w\*\*)\.$`);
// `Makefile` and `makefile` are two files.
const OPENING_WORD = new LetterPattern(String.raw`^(?:\p{Lu}[\p{Ll}'’]+(?<!file)|A|I)(?=[,:;]?(?:\s|$))`);
const SHOUTED = new LetterPattern(String.raw`^(?:\p{Lu}+,? ){2,}\p{Lu}+$`);

/**
 * Equal for two texts only if they mean the same. What does not count is the layout of prose, bold, the backticks around
 * code, the capital that opens a sentence and the full stop that closes it. All else does: `-d` is not `-D`.
 */
export function comparableText(text: string): string {
  const inProse = (prose: string) => {
    const spaced = withSingleSpaces(prose.trim(), (space) => (/\n[ \t]/.test(space) ? space : " "));
    const plain = withoutBold(spaced);
    const bare = plain.endsWith(".") ? plain.replace(FULL_STOP.for(plain), "") : plain;
    return SHOUTED.test(bare) ? bare.toLowerCase() : bare.replace(OPENING_WORD.for(bare), (word) => word.toLowerCase());
  };
  return outsideCode(text.normalize("NFC"), inProse, codeIn);
}

/**
 * Text without case, spacing, stars or backticks. Derived ids are made from it, so it must never change. Texts with
 * one outline may still differ in meaning: only `comparableText` tells.
 */
export function outlineText(text: string): string {
  return oneLine(withoutCaseOrMarkup(text)).replace(/\.$/, "");
}

/** The first step of an outline, which keeps the lines of a text apart. */
export function withoutCaseOrMarkup(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/\*\*|`/g, "");
}

/** Someone's text on one line. Unlike `oneLine`, it keeps the spaces in code and between quotes. */
export function unwrapped(text: string): string {
  const joinLines = (span: string) => span.replaceAll(/\s+/g, (space) => (/[^ \t]/.test(space) ? " " : space));
  return outsideCode(text.trim(), (prose) => withSingleSpaces(prose, () => " "), joinLines);
}

function withSingleSpaces(prose: string, replace: (space: string) => string): string {
  return prose.replaceAll(
    QUOTED_OR_SPACE,
    (found, quoted?: string) => quoted?.replaceAll(/[^\S \t]/g, " ") ?? replace(found),
  );
}

export function withoutBold(prose: string): string {
  return prose.includes("**") ? prose.replaceAll(BOLD.for(prose), "$1") : prose;
}

export function withoutFullStop(text: string): string {
  return outsideCode(text, (prose) => prose.replace(FULL_STOP.for(prose), ""));
}

/** For dates and ids, which need no locale: the first `localeCompare` of a process takes many milliseconds. */
export function compareText(a: string | undefined = "", b: string | undefined = ""): number {
  return a < b ? -1 : Number(a > b);
}
