import { linesOf } from "./basics/three-way.js";

interface Item {
  /** As it is written, quotes included. */
  source: string;
  value: string;
}

export interface YamlList {
  items: Item[];
  values: string[];
  /** The same key, in the same style, with other items. */
  write(items: Item[]): string;
}

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'`;
const FLOW_ITEMS = new RegExp(String.raw`${QUOTED}|[^\s,"'[\]{}#](?:[^,[\]{}#\n]*[^\s,[\]{}#])?`, "g");
const BLOCK_ITEM = new RegExp(String.raw`^( *- +)(${QUOTED}|[^\s"'[{|>#](?:(?!:\s| #).)*)\r?\n$`);

/** Reads one front-matter key whose value is a list of plain values: `key: [a, b]`, or `- a` lines. */
export function readList(field: string): YamlList | undefined {
  const eol = field.endsWith("\r\n") ? "\r\n" : "\n";
  const [, key, flow, ending] = /^([^:]+:\s+)\[([^\0]*)\](\s*)$/.exec(field) ?? [];
  if (flow !== undefined) {
    if (/[^\s,]/.test(flow.replaceAll(FLOW_ITEMS, ""))) return undefined;
    return listOf(flow.match(FLOW_ITEMS) ?? [], (sources) => `${key}[${sources.join(", ")}]${ending}`);
  }
  const [first = "", ...rest] = linesOf(field);
  const matches = rest.map((line) => BLOCK_ITEM.exec(line));
  const bullet = matches[0]?.[1];
  if (!first.trimEnd().endsWith(":") || !bullet || matches.some((match) => match?.[1] !== bullet)) return undefined;
  return listOf(
    matches.map((match) => match?.[2]?.trimEnd() ?? ""),
    (sources) =>
      sources.length > 0
        ? first + sources.map((source) => bullet + source + eol).join("")
        : `${first.trimEnd()} []${eol}`,
  );
}

function listOf(sources: string[], write: (sources: string[]) => string): YamlList {
  const items = sources.map((source) => ({ source, value: source.replace(/^(["'])(.*)\1$/, "$2") }));
  return { items, values: items.map(({ value }) => value), write: (all) => write(all.map(({ source }) => source)) };
}
