import { flowList } from "../markdown/front-matter-lines.js";
import { linesOf } from "../markdown/lines.js";
import { mapThree, type Three } from "./basics/three-way.js";

// Items keep the quotes and the list keeps the style that they are written in, which a YAML parser would lose.

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'`;
const FLOW_ITEMS = new RegExp(String.raw`${QUOTED}|[^\s,"'[\]{}#](?:[^,[\]{}#\n]*[^\s,[\]{}#])?`, "g");
const BLOCK_ITEM = new RegExp(String.raw`^( *- +)(${QUOTED}|[^\s"'[{|>#](?:(?!:\s| #).)*)\r?\n$`);

const unquoted = (item: string) => item.replace(/^(["'])(.*)\1$/, "$2");

/** Reads one front-matter key whose value is `[a, b]`, or `- a` lines. `write` gives the same key with other items. */
function readList(field: string): { items: string[]; write(items: string[]): string } | undefined {
  const eol = field.endsWith("\r\n") ? "\r\n" : "\n";
  const [, key = "", flow, ending] = /^([^:]+:)\s+\[([^\0]*)\](\s*)$/.exec(field) ?? [];
  if (flow !== undefined) {
    if (/[^\s,]/.test(flow.replaceAll(FLOW_ITEMS, ""))) return undefined;
    return { items: flow.match(FLOW_ITEMS) ?? [], write: (items) => flowList(key, items).join(eol) + ending };
  }
  const [first = "", ...rest] = linesOf(field);
  const matches = rest.map((line) => BLOCK_ITEM.exec(line));
  const bullet = matches[0]?.[1];
  if (!first.trimEnd().endsWith(":") || !bullet || matches.some((match) => match?.[1] !== bullet)) return undefined;
  const write = (items: string[]) =>
    items.length > 0 ? first + items.map((item) => bullet + item + eol).join("") : `${first.trimEnd()} []${eol}`;
  return { items: matches.map((match) => match?.[2]?.trimEnd() ?? ""), write };
}

export function listValues(field = ""): string[] {
  return readList(field)?.items.map(unquoted) ?? [];
}

/** A list merges as a set: what either side added is in, what either removed is out. Undefined if it is no list. */
export function mergeList(texts: Three<string>): string | undefined {
  const { base, ours, theirs } = mapThree(texts, readList);
  if (!ours || !theirs || (!base && texts.base !== "")) return undefined;
  const values = mapThree({ base, ours, theirs }, (list) => new Set(list?.items.map(unquoted)));
  const isNew = (item: string) => !values.base.has(unquoted(item));
  const kept = ours.items.filter((item) => values.theirs.has(unquoted(item)) || isNew(item));
  const added = theirs.items.filter((item) => !values.ours.has(unquoted(item)) && isNew(item));
  return added.length === 0 && kept.length === ours.items.length ? texts.ours : ours.write([...kept, ...added]);
}
