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
  return /^["']?([^\s"'#:-][^"':]*)(?:["']\s*)?:(?:\s|$)/.exec(line)?.[1]?.trimEnd();
}

const WIDTH = 80;
const WIDE = /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF01-\uFF60]/g;

/** The lines of `key: [a, b]`, broken where prettier would break them. `head` is the key with its colon. */
export function flowList(head: string, items: readonly string[]): string[] {
  const fits = (line: string) => line.replaceAll(WIDE, "  ").length <= WIDTH;
  const list = `[${items.join(", ")}]`;
  if (fits(`${head} ${list}`)) return [`${head} ${list}`];
  return fits(`  ${list}`) ? [head, `  ${list}`] : [head, "  [", ...items.map((item) => `    ${item},`), "  ]"];
}

/** Puts each list that `flowList` has broken back on its key's line. Blank lines keep the numbers of the others. */
export function withListsJoined(lines: readonly string[]): string[] {
  const broken = /^(\w+:)\n {2}(?:(\[.+\])|\[\n((?: {4}[^\s#].*,\n)+) {2}\])$/gm;
  const joined = lines.join("\n").replaceAll(broken, (whole, head: string, list?: string, items = "") => {
    const inOne = list ?? `[${items.trim().slice(0, -1).replaceAll("\n    ", " ")}]`;
    return `${head} ${inOne}${whole.replaceAll(/[^\n]/g, "")}`;
  });
  return lines.length > 0 ? joined.split("\n") : [];
}
