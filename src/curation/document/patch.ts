import { parseListItem } from "../../markdown/list-item.js";
import type { Decay } from "../../model/entry/entry.js";
import { unwrapped, withoutFullStop } from "../../text/compare.js";

export const ITEM_KINDS = [
  "decision",
  "preference",
  "fact",
  "pitfall",
  "risk",
  "followup",
  "question",
  "status",
] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

/** What an agent hands to `reconcile`. `patch-schema.ts` describes each key. */
export interface Patch {
  status?: string[] | undefined;
  items?: PatchItem[] | undefined;
  sections?: { heading: string; body: string }[] | undefined;
  goal?: string | undefined;
  identity?: Record<string, string> | undefined;
  description?: string | undefined;
}

interface PatchItem {
  text: string;
  kind?: ItemKind | undefined;
  section?: string | undefined;
  match?: string | undefined;
  done?: boolean | undefined;
  remove?: boolean | undefined;
  why?: string | undefined;
  evidence?: string[] | undefined;
  private?: boolean | undefined;
  keep?: boolean | undefined;
}

export interface PreparedItem extends PatchItem {
  decay?: Decay | undefined;
  /** What it was made from in a session. A later run knows it by this mark. */
  origin?: string | undefined;
  /** Ticks an item that is listed, and adds none. */
  onlyIfListed?: boolean;
  /** Belongs in a Status section and nowhere else, as a session's outcome does. */
  statusOnly?: boolean;
}

/** A patch as it is applied: its status is among its items, and each item is one line. */
export interface PreparedPatch extends Omit<Patch, "status" | "items"> {
  items: PreparedItem[];
}

/** Text often comes with the bullet and checkbox that it will have in the file. */
export function tidyItem(item: PreparedItem): PreparedItem {
  const line = unwrapped(item.text);
  const { number, marker, done, content } = parseListItem(line);
  // A number, or a checkbox such as `[~]`, says something of its own, so it stays.
  const [text, ticked] = number ? [line] : done === undefined ? [line.slice(marker.length)] : [content, done];
  return { ...item, text, why: item.why && unwrapped(item.why), done: item.done ?? (ticked || undefined) };
}

export function withReason({ text, why }: PreparedItem): string {
  return why ? `${withoutFullStop(text)}: ${why}` : text;
}

export function isStatement({ kind, section }: PreparedItem): boolean {
  return kind === "status" && section === undefined;
}

/** Whether it names anything but list items. */
export function hasRewrites({ sections = [], goal, identity = {}, description }: PreparedPatch): boolean {
  return sections.length > 0 || Object.keys(identity).length > 0 || goal !== undefined || description !== undefined;
}
