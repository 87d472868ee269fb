import { createScanner, findNodeAtLocation, type JSONPath, type Node, type Segment } from "jsonc-parser";
import { errorAt } from "../errors.js";
import { splitLines } from "../markdown/lines.js";
import { CORRECT_IT, jsonTree, lineAt, repeatedKeys } from "./json-settings.js";

// jsonc-parser's own editor formats the lines beside an edit, and may drop a comment there. These edits touch no other
// bytes, and removing undoes adding, so `uninstall` can give back a file that its owner has edited since `init`.

/** The default of Prettier and of Biome. */
const LINE_WIDTH = 80;

/** Sets a value, or removes it when it is undefined. A last step of -1 appends to an array. `name` is for the error. */
export function setJson(text: string, path: JSONPath, value: unknown, name: string): string {
  if (value === undefined) return removeJson(text, path);
  for (const [depth, step] of path.entries()) requireParent(text, path.slice(0, depth), step, name);
  const old = nodeAt(text, path);
  return old ? splice(text, old.offset, endOf(old), JSON.stringify(value)) : addJson(text, path, value);
}

function requireParent(text: string, path: JSONPath, step: Segment, name: string): void {
  const node = nodeAt(text, path);
  const type = typeof step === "string" ? "object" : "array";
  // A program reads the last of two equal keys, and the edit would go to the first.
  if (!node || (node.type === type && !repeatedKeys(node).some(({ value }) => value === step))) return;
  const fault = node.type === type ? `"${step}" is there twice` : `"${path.join(".")}" is not an ${type}`;
  const place = { source: name, line: lineAt(text, node.offset), problem: `${fault}, so nothing was changed.` };
  throw errorAt("bad-file", place, CORRECT_IT);
}

/** Adds a value at the end of an object or array, in the file's own indentation. Missing parents are made. */
function addJson(text: string, path: JSONPath, value: unknown): string {
  const key = path.at(-1);
  const parentPath = path.slice(0, -1);
  const parent = nodeAt(text, parentPath);
  if (!parent && path.length <= 1) return addJson(`${text}{}${splitLines(text).eol}`, path, value);
  if (!parent) return addJson(text, parentPath, typeof key === "string" ? { [key]: value } : [value]);

  const { eol } = splitLines(text);
  const unit = jsonIndent(text);
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  // After any comment that ends the list, which belongs to what is above it.
  const at = text.slice(0, close).trimEnd().length;
  const isOneLine = !text.slice(parent.offset, close).includes("\n");
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  if (last && isOneLine) return insertAfter(text, last, at, ` ${label}${JSON.stringify(value)}`);

  const indent = last ? indentAt(text, last.offset) : indentAt(text, parent.offset) + unit;
  const expanded = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", `\n${indent}`);
  const member = withShortListsJoined(expanded).replaceAll("\n", eol);
  if (last) return insertAfter(text, last, at, member);
  return splice(text, at, at, isOneLine ? member + eol + indentAt(text, parent.offset) : member);
}

/** One level of a file's indentation. */
export function jsonIndent(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

/** Formatters put a list of strings on one line where it fits. */
function withShortListsJoined(text: string): string {
  return text.replaceAll(/^(.*\[)\n((?:[ \t]*".*",?\n)+)[ \t]*(\],?)/gm, (whole, open, items: string, close) => {
    const line = `${open}${items.trim().replaceAll(/\n\s*/g, " ")}${close}`;
    return line.length <= LINE_WIDTH ? line : whole;
  });
}

/**
 * Like `setJson`, and a file that a formatter has laid out stays so: each object or array on the way that the formatter
 * has put on one line first gets a line for each member. `rejoinLines` undoes that. `indent` is for a file that has none yet.
 */
export function setJsonTidily(text: string, path: JSONPath, value: unknown, name: string, indent: string): string {
  let roomy = text;
  for (const depth of path.keys()) {
    const node = nodeAt(roomy, path.slice(0, depth));
    if (!node?.children?.length) break;
    if (sourceOf(roomy, node).includes("\n")) continue;
    const members = node.children.map((child) => sourceOf(roomy, child));
    const [open, close] = node.type === "object" ? ["{ ", " }"] : ["[", "]"];
    if (sourceOf(roomy, node) !== open + members.join(", ") + close) break;
    const newLine = splitLines(roomy).eol + indentAt(roomy, node.offset);
    const body = members.map((member) => newLine + jsonIndent(roomy) + member).join(",");
    roomy = splice(roomy, node.offset, endOf(node), open.trim() + body + newLine + close.trim());
  }
  const edited = setJson(roomy, path, value, name);
  return /^[ \t]/m.test(text)
    ? edited
    : edited.replaceAll(/^(?: {2})+/gm, (spaces) => indent.repeat(spaces.length / 2));
}

/** Puts back on one line each object or array on the way to `path` that `original` has on one, in the same shape. */
export function rejoinLines(text: string, original: string, path: JSONPath): string {
  for (const depth of path.keys()) {
    const [now, before] = [text, original].map((one) => nodeAt(one, path.slice(0, depth)));
    if (!now || !before) break;
    const line = sourceOf(text, now)
      .replaceAll(/(?<=\[)\s*\n\s*|(?<!\s)\s*\n\s*(?=\])/g, "")
      .replaceAll(/(?<!\s)\s*\n\s*/g, " ");
    if (shapeOf(line) === shapeOf(sourceOf(original, before))) return splice(text, now.offset, endOf(now), line);
  }
  return text;
}

/** The owner may have reworded a string since. */
function shapeOf(source: string): string {
  return source.replaceAll(/"(?:[^"\\]|\\.)*"/g, '""');
}

/** Removes a value with its key and its comma. */
export function removeJson(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const member = value?.parent?.type === "property" ? value.parent : value;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;

  const ownComma = commaAfter(text, member);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1, "");
  const lead = rest.slice(0, member.offset).trimEnd().length;
  const tail = rest.slice(endOf(member));
  const isAlone = lead === parent.offset + 1 && /^\s*[\]}]/.test(tail);
  if (isAlone) return rest.slice(0, lead) + tail.trimStart();

  const previous = parent.children[parent.children.indexOf(member) - 1];
  // The line break before it must stay if it ends a comment and no other takes its place.
  const followsComment = /(?:^|\n)(?=[^\n]*$)[^\n]*\/\//.test(
    rest.slice(previous ? endOf(previous) : parent.offset, lead),
  );
  const keepsBreak = followsComment && !/^[ \t]*\r?\n/.test(tail);
  const removed = rest.slice(0, keepsBreak ? member.offset : lead) + tail;
  const comma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return comma === undefined ? removed : splice(removed, comma, comma + 1, "");
}

/** Whether there is an object or array at `path` with nothing in it, not even a comment. */
export function isEmptyAt(text: string, path: JSONPath): boolean {
  const node = nodeAt(text, path);
  return node !== undefined && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)));
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = jsonTree(text);
  return root && findNodeAtLocation(root, path);
}

function insertAfter(text: string, last: Node, at: number, member: string): string {
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
