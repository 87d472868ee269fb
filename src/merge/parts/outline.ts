import type { Block, BlockType } from "../../markdown/document.js";
import { linesOf } from "../../markdown/lines.js";
import type { MergeRules } from "../basics/rules.js";
import { mapThree, type Three } from "../basics/three-way.js";
import { blocksOf } from "./blocks.js";

type PartKind = "section" | Exclude<BlockType, "heading" | "list" | "rule">;

/**
 * A section, block, list item or table row. A list is no part: its items stand directly in the section or item that
 * holds it. `text` is `head`, then the `gap` and `text` of each child.
 */
export interface Part {
  /** Unique among the outlines of one merge, and counted from 0. */
  number: number;
  kind: PartKind;
  /** The blank lines and rules before it. */
  gap: string;
  /** Its own lines: a section's heading, a table's header, an item up to its nested list. */
  head: string;
  text: string;
  /** A heading's text and level. */
  title: string;
  level: number;
  parent: Part | undefined;
  index: number;
  children: Part[];
  rules: MergeRules;
  /** What `remembered` functions have computed of it. */
  memo: unknown[] | undefined;
}

/** `root` is a section without a heading. `tail` is the blank lines and rules that end the file. */
type Outline = { root: Part; tail: string };

/** Cuts each body, which ends in a newline, into parts. Every byte is in exactly one head, one gap or the tail. */
export function outlinesOf(texts: Three<string>, rules: MergeRules): Three<Outline> {
  let count = 0;
  const newPart = (kind: PartKind, gap: string, head: string): Part => ({
    number: count++,
    kind,
    gap,
    head,
    text: head,
    title: "",
    level: 0,
    parent: undefined,
    index: 0,
    children: [],
    rules,
    memo: undefined,
  });
  return mapThree(texts, (text) => outlineOf(text, newPart));
}

function outlineOf(text: string, newPart: (kind: PartKind, gap: string, head: string) => Part): Outline {
  const lines = linesOf(text);
  const offsets = [0];
  for (const line of lines) offsets.push((offsets.at(-1) ?? 0) + line.length);
  const slice = (start: number, end: number) => text.slice(offsets[start], offsets[end]);

  const root = newPart("section", "", "");
  const open = [{ part: root, start: 0 }];
  let cursor = 0;

  function add(parent: Part, kind: PartKind, start: number, end: number): Part {
    const part = newPart(kind, slice(cursor, start), slice(start, end));
    addChild(parent, part);
    cursor = end;
    return part;
  }

  function addBlock(parent: Part, block: Block): void {
    if (block.type === "rule") return;
    if (block.type === "list") {
      for (const item of block.children) addBlock(parent, item);
      return;
    }
    const { headEnd, inner } = divide(block);
    const part = add(parent, block.type === "heading" ? "paragraph" : block.type, block.start, headEnd);
    if (inner.length === 0) return;
    for (const child of inner) addBlock(part, child);
    part.text = slice(block.start, cursor);
  }

  function closeSections(level: number): void {
    for (let last = open.at(-1); last && last.part.level >= level; last = open.at(-1)) {
      last.part.text = slice(last.start, cursor);
      open.pop();
    }
  }

  for (const block of blocksOf(lines)) {
    if (block.type !== "heading") {
      addBlock(open.at(-1)?.part ?? root, block);
      continue;
    }
    closeSections(block.level);
    const part = add(open.at(-1)?.part ?? root, "section", block.start, block.end);
    part.title = block.text;
    part.level = block.level;
    open.push({ part, start: block.start });
  }
  closeSections(0);
  return { root, tail: slice(cursor, lines.length) };
}

/** Where a block's own lines end, and the blocks that become its children. */
function divide({ type, start, end, children }: Block): { headEnd: number; inner: Block[] } {
  if (type === "table") return { headEnd: children[1]?.start ?? end, inner: children.slice(1) };
  const nested = type === "item" ? children.findIndex((child) => child.type === "list" && child.start > start) : -1;
  if (nested < 0) return { headEnd: end, inner: [] };
  return { headEnd: children[nested - 1]?.end ?? start + 1, inner: children.slice(nested) };
}

let memoSlots = 0;

/** Makes a function compute its result only once for each part. A WeakMap would do, but slows the garbage collector on a large file. */
export function remembered<T>(compute: (part: Part) => T): (part: Part) => T {
  const slot = memoSlots++;
  return (part) => {
    part.memo ??= new Array(memoSlots);
    // null stands for a computed `undefined`.
    if (part.memo[slot] === undefined) part.memo[slot] = compute(part) ?? null;
    return (part.memo[slot] ?? undefined) as T;
  };
}

export function addChild(parent: Part, child: Part): void {
  child.parent = parent;
  child.index = parent.children.length;
  parent.children.push(child);
}

export function previousOf(part: Part): Part | undefined {
  return part.index > 0 ? part.parent?.children[part.index - 1] : undefined;
}

export function nextOf(part: Part): Part | undefined {
  return part.parent?.children[part.index + 1];
}

export function descendantsOf(part: Part, found: Part[] = []): Part[] {
  for (const child of part.children) {
    found.push(child);
    descendantsOf(child, found);
  }
  return found;
}

/** `descendantsOf` for a root, which a merge asks for many times. Not for an outline that may still change. */
export const allPartsOf = remembered((root) => descendantsOf(root));

/** The innermost part that a part ends with. */
export function lastLeafOf(part: Part): Part {
  const last = part.children.at(-1);
  return last ? lastLeafOf(last) : part;
}
