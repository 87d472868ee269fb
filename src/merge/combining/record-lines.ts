import { linesOf } from "../../markdown/lines.js";
import { likeness } from "../../text/likeness.js";
import { mapThree, pick, type Three } from "../basics/three-way.js";
import type { Part } from "../parts/outline.js";
import { wordsIn } from "../parts/similarity.js";
import { lineLabel } from "../parts/traits.js";

// Some blocks are lists in all but syntax: `**Field:** value` lines, link definitions, a drawn file tree.
// Their lines stand alone, which lines of prose and of code do not.

const TREE_LINE = /^[│ ]*[├└]─+ +(\S+)/;
const SIGNED_LINE = /^\p{Extended_Pictographic}/u;
const TWIN_SIMILARITY = 0.8;

/** Merges neighbouring changes to such lines, or gives undefined. `settle` decides a line that both changed. */
export function mergeRecordLines(
  texts: Three<string>,
  block: Part,
  settle: (lines: Three<string>) => string | undefined,
): string | undefined {
  const nameOf = (line: string) => recordName(line, block);
  const lines = mapThree(texts, linesOf);
  const names = mapThree(lines, (all) => all.map(nameOf));
  if (Object.values(names).some((all) => all.includes(undefined))) return undefined;
  if (lines.base.length === 0) {
    const doubled = names.ours.some((name) => names.theirs.includes(name));
    const alike =
      likeness(wordsIn(texts.ours), wordsIn(texts.theirs)) >= TWIN_SIMILARITY && !texts.ours.startsWith("[");
    // In a tree, a deeper line belongs to the one before it, and `└` must stay last.
    const indents = mapThree(texts, (text) => text.search(/[├└]/));
    const ordered =
      indents.ours === indents.theirs && ![texts.ours, texts.theirs].some((text) => text[indents.ours] === "└");
    const isList =
      block.kind === "fence" || linesOf(block.head).filter(nameOf).length * 2 >= linesOf(block.head).length;
    return doubled || alike || !ordered || !isList ? undefined : texts.ours + texts.theirs;
  }
  if (String(names.ours) !== String(names.base) || String(names.theirs) !== String(names.base)) return undefined;
  const merged = lines.base.map((_, index) => {
    const line = mapThree(lines, (all) => all[index] ?? "");
    return pick(line) ?? settle(line);
  });
  return merged.includes(undefined) ? undefined : merged.join("");
}

function recordName(line: string, { kind }: Part): string | undefined {
  if (kind === "fence") return TREE_LINE.exec(line)?.[1];
  if (kind !== "paragraph" && kind !== "quote") return undefined;
  const text = line.replace(/^[>\s]+/, "");
  if (SIGNED_LINE.test(text)) return text;
  return /^(?:\*\*[^*]+(?::\*\*|\*\*:)|\[[^\]]+\]:|\p{Lu}[^:]*: )/u.test(text) ? lineLabel(text) : undefined;
}
