import matter from "gray-matter";
import { parse as parseYaml } from "yaml";
import { LetterPattern } from "../text/letter-pattern.js";
import { findFrontMatter, flowList, keyOnLine, withListsJoined } from "./front-matter-lines.js";
import { editLines, type LineEdit, linesIn, splitLines } from "./lines.js";

export type FrontMatter =
  { status: "absent" } | { status: "read"; data: Record<string, unknown> } | { status: "invalid"; reason: string };

export type FrontMatterValue = string | number | readonly (string | number)[];

const refuseCode = (): never => {
  throw new Error("front matter must be YAML");
};

// gray-matter would evaluate `---js`. The failsafe schema keeps `12:30` and `0123456` as the text that they are.
const engines = {
  yaml: (source: string): object => parseYaml(source, { schema: "failsafe", logLevel: "error" }) ?? {},
  js: refuseCode,
  javascript: refuseCode,
};

/** Every scalar comes back as a string. */
export function readFrontMatter(text: string): FrontMatter {
  const lines = linesBetweenRules(text);
  return lines ? readYaml(lines) : { status: "absent" };
}

function linesBetweenRules(text: string): string[] | undefined {
  const source = splitLines(text);
  const range = findFrontMatter(source.lines);
  return range && withListsJoined(linesIn(source, { start: 1, end: range.end - 1 }));
}

function readYaml(lines: readonly string[]): FrontMatter {
  try {
    const data = readPlainKeys(lines) ?? matter(`---\n${lines.join("\n")}\n---\n`, { engines }).data;
    return { status: "read", data };
  } catch (error) {
    // The parser's further lines quote the source, which may hold a secret.
    const reason = (error instanceof Error ? error.message : String(error)).split("\n")[0] ?? "";
    return { status: "invalid", reason: reason.replace(/:$/, "") };
  }
}

/**
 * Reads front matter that another tool or a person wrote. One unquoted colon makes it invalid YAML, and then each line
 * is read by itself. `freeText` names a key whose unquoted value is never YAML: `Close #12` has no comment in it.
 */
export function readLeniently(text: string, freeText?: string): Record<string, unknown> {
  const lines = linesBetweenRules(text) ?? [];
  const written = writtenKeys(text).filter(({ nested }) => !nested);
  const free = written.find(({ key }) => key === freeText);
  const [, inQuotes, asTyped = inQuotes] = ONE_LINE_TEXT.exec(free?.value ?? "") ?? [];
  const whole = readYaml(free && asTyped !== undefined ? lines.with(free.index, `${free.key}: text`) : lines);
  const readAlone = ({ key, value }: (typeof written)[number]) => {
    const line = /^["'[]/.test(value) ? readYaml([`${key}: ${value.trimEnd()}`]) : undefined;
    return [key, line?.status === "read" ? line.data[key] : value.trimEnd()];
  };
  const data = whole.status === "read" ? whole.data : Object.fromEntries(written.map(readAlone));
  return free && asTyped !== undefined ? { ...data, [free.key]: asTyped } : data;
}

/** In double quotes with no escape, or in none and not the head of a block. */
const ONE_LINE_TEXT = /^(?:"([^"\\]*)"|(?!["']|[|>][+-]?\s*$)(.*\S))\s*$/;

/** Each line of the front matter that looks like `key: value`, with the value as it is written. */
export function writtenKeys(text: string): { key: string; value: string; nested: boolean; index: number }[] {
  return (linesBetweenRules(text) ?? []).flatMap((line, index) => {
    const [, indent, key, value = ""] = /^(\s*)(\w[\w-]*):\s*(.*)$/s.exec(line) ?? [];
    return key ? [{ key, value, nested: indent !== "", index }] : [];
  });
}

const WORD = String.raw`\w(?:[\w./+-]|:(?=\d))*|"[\w./+:-]*"`;
const PLAIN_LINE = new RegExp(
  String.raw`^([a-z]\w*): (?:(${WORD}|"[\w ,()./+:-]*")|\[((?:${WORD})(?:, (?:${WORD}))*)\])$`,
);

/** Reads what `writeFrontMatter` usually writes: words, phrases and lists of words. It spares hooks the YAML parser. */
function readPlainKeys(lines: readonly string[]): Record<string, unknown> | undefined {
  const data = new Map<string, string | string[]>();
  for (const line of lines.filter(Boolean)) {
    const [, key, word, list = ""] = PLAIN_LINE.exec(line)?.map((part) => part?.replaceAll('"', "")) ?? [];
    if (key === undefined || data.has(key)) return undefined;
    data.set(key, word ?? list.split(", "));
  }
  return Object.fromEntries(data);
}

/** Sets top-level keys, or removes those that are `undefined`. The lines of all other keys stay as they are. */
export function writeFrontMatter(text: string, values: Record<string, FrontMatterValue | undefined>): string {
  const source = splitLines(text);
  const range = findFrontMatter(source.lines);
  const linesOf = (key: string, value: FrontMatterValue | undefined) => {
    if (typeof value === "object") return flowList(`${key}:`, value.map(yamlValue));
    return value === undefined ? [] : [`${key}: ${yamlValue(value)}`];
  };
  if (!range) {
    const lines = Object.entries(values).flatMap(([key, value]) => linesOf(key, value));
    return editLines(source, [{ start: 0, end: 0, lines: ["---", ...lines, "---", ""] }]);
  }
  const close = range.end - 1;
  const edits = Object.entries(values).map(([key, value]): LineEdit => {
    const found = source.lines.findIndex((line, index) => index < close && keyOnLine(line) === key);
    if (found < 0) return { start: close, end: close, lines: linesOf(key, value) };
    let end = found + 1;
    for (let next = end; next < close && !/^[^\s\]-]/.test(source.lines[next] ?? ""); next++) {
      if (source.lines[next]?.trim()) end = next + 1;
    }
    return { start: found, end, lines: linesOf(key, value) };
  });
  return editLines(source, edits);
}

const PLAIN_VALUE = new LetterPattern(String.raw`^[\p{L}\p{N}](?:[\p{L}\p{N}_./+-]|:(?=\d))*$`);

function yamlValue(value: string | number): string {
  if (typeof value === "number") return String(value);

  // Quoted wherever a reader with YAML's default schema would see anything but this string.
  const plain = PLAIN_VALUE.test(value);
  const typed = /^(?:true|false|null|yes|no|on|off|y|n|[\d._:+-]+|[\d._]+e[+-]?\d+|0[xob][\da-f_]+)$/i.test(value);
  if (plain && !typed) return value;
  // As a formatter would have it: single quotes where they spare every escape.
  const quoted = JSON.stringify(value);
  return value.includes('"') && !/\\[^"]/.test(quoted) ? `'${value.replaceAll("'", "''")}'` : quoted;
}
