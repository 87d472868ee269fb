import { conflictLineIn, type Document } from "../../markdown/document.js";
import { fenceAfter } from "../../markdown/fences.js";
import { readFrontMatter, writtenKeys } from "../../markdown/front-matter.js";
import { keyOnLine } from "../../markdown/front-matter-lines.js";
import { joinLines, linesIn } from "../../markdown/lines.js";

const UNCLOSED_VALUE = /^(?:\[[^\]]*|"[^"]*|'[^']*)$/;

/** What is wrong with a file that may change how it is read. YAML that is only loosely typed is read as it was meant. */
export function flawIn(document: Document): string | undefined {
  const { lines, frontMatter, blocks, tooDeepAt } = document;
  const text = joinLines(document);
  if (text.includes("\0")) return "has bytes that are not text";
  const last = blocks.at(-1);
  const [opening = "", ...code] = last?.type === "fence" ? linesIn(document, last) : [];
  const isOpen =
    last && code.some((line) => /^#{2,} /.test(line)) && fenceAfter(code.at(-1) ?? "", fenceAfter(opening));
  if (isOpen) return `has a code block on line ${last.start + 1} that is never closed`;
  const conflict = conflictLineIn(document);
  if (conflict !== undefined) return `has a merge conflict on line ${conflict + 1}`;
  if (tooDeepAt !== undefined) return `is nested too deeply on line ${tooDeepAt + 1}`;
  if (!frontMatter) {
    const isBegun = lines[0]?.trimEnd() === "---" && /^\w+$/.test(keyOnLine(lines[1] ?? "") ?? "");
    return isBegun ? "has front matter that is never closed" : undefined;
  }
  const unclosed = writtenKeys(text).find(({ value }) => UNCLOSED_VALUE.test(value));
  const isInvalid = unclosed && readFrontMatter(text).status === "invalid";
  return isInvalid ? `has front matter whose \`${unclosed.key}\` is not valid YAML` : undefined;
}
