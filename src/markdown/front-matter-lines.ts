import type { LineRange } from "./lines.js";

// Where front matter and its keys are. Finding them needs no YAML parser, so a merge does not load one.

/** Front matter opens on the first line. Two rules with prose between them are not front matter. */
export function findFrontMatter(lines: readonly string[]): LineRange | undefined {
  if (lines[0]?.trimEnd() !== "---") return undefined;
  const close = lines.findIndex((line, index) => index > 0 && line.trimEnd() === "---");
  const firstContent = lines.slice(1, Math.max(close, 1)).find((line) => !/^\s*(#|$)/.test(line));
  const hasKeys = firstContent === undefined ? close === 1 : /^["']?[\w$@][\w .$@/-]*["']?:(\s|$)/.test(firstContent);
  return close > 0 && hasKeys ? { start: 0, end: close + 1 } : undefined;
}

/** The top-level key that a line begins. */
export function keyOnLine(line: string): string | undefined {
  return /^["']?([^\s"'#:-][^"':]*?)["']?\s*:(?:\s|$)/.exec(line)?.[1];
}
