import type { Kind } from "../../model/entry/entry.js";
import { isRetired, type MemoryEntry } from "../../search/catalog/source-contents.js";
import { count, printable } from "../../text/display.js";

export interface BriefLine {
  text: string;
  /** The entry that the line shows. */
  shows?: MemoryEntry | undefined;
}

export interface BriefSection {
  title: string;
  /** Best first. Those that do not fit are left out. */
  lines: readonly BriefLine[];
  /** The part of the budget that it may fill before the sections after it have had theirs. */
  share: number;
  /** Its lines were not chosen for the work at hand. After the first, they get room only in the budget's first half. */
  isSample?: boolean;
}

export interface BriefContent {
  head: readonly string[];
  /** What matters most comes first. */
  sections: readonly BriefSection[];
  /** How many entries of each kind there are in all. */
  totals: ReadonlyMap<Kind, number>;
}

export interface FittedBrief {
  text: string;
  shown: MemoryEntry[];
  omitted: number;
}

/** A section whose lines show no entry. */
export function plainSection(title: string, lines: readonly string[], share = 0): BriefSection {
  return { title, share, lines: lines.map((text) => ({ text })) };
}

/**
 * Fits a brief into `budget` characters, a closing newline included. Each section first gets one line, then its
 * share, then what is left, so that no section crowds out another.
 */
export function fitBrief({ head, sections, totals }: BriefContent, budget: number): FittedBrief {
  const total = [...totals.values()].reduce((sum, amount) => sum + amount, 0);
  const longestFooter = footer(total, Math.max(1, sections.flatMap(({ lines }) => lines).length), true);
  const opening = cut(printable(head.join("\n")), budget - longestFooter.length - 3);
  let room = budget - opening.length - longestFooter.length - 3;
  const parts = sections.map(({ title, lines, share, isSample }) => ({
    isSample,
    heading: `\n\n## ${printable(title)}`,
    waiting: lines.map((line) => ({ ...line, text: `\n${printable(line.text)}` })),
    taken: [] as BriefLine[],
    used: 0,
    allowance: share * room,
  }));
  type Part = (typeof parts)[number];
  const fill = (mayTake: (part: Part, cost: number) => boolean) => {
    for (const part of parts) {
      for (const line of part.waiting.slice(part.taken.length)) {
        const cost = line.text.length + (part.taken.length === 0 ? part.heading.length : 0);
        if (cost > room || !mayTake(part, cost)) break;
        part.taken.push(line);
        part.used += cost;
        room -= cost;
      }
    }
  };
  fill(({ taken }) => taken.length === 0);
  const hasRoom = ({ isSample }: Part, cost: number) => !isSample || room - cost >= budget / 2;
  fill((part, cost) => hasRoom(part, cost) && part.used + cost <= part.allowance);
  fill(hasRoom);

  const filled = parts.filter(({ taken }) => taken.length > 0);
  const body = filled.map(({ heading, taken }) => heading + taken.map(({ text }) => text).join("")).join("");
  const shown = filled.flatMap(({ taken }) => taken.flatMap(({ shows }) => shows ?? []));
  const dropped = parts.flatMap(({ waiting, taken }) => waiting.slice(taken.length)).filter(({ shows }) => !shows);
  const counted = shown.filter((entry) => !isRetired(entry));
  const omitted = Math.max(0, total - counted.length);
  const isFull = parts.some(({ waiting, taken }) => waiting.length > taken.length);
  const kinds = kindsLeftOut(totals, counted);
  const closing = footer(omitted, dropped.length, isFull, kinds.length <= room ? kinds : "");
  const text = [opening + body, closing].filter(Boolean).join("\n\n");
  return { text: cut(text, budget - 1), shown, omitted };
}

/** ` (12 decisions, 1 pitfall)`, or nothing if they are all of one kind. */
function kindsLeftOut(totals: BriefContent["totals"], shown: readonly MemoryEntry[]): string {
  const left = [...totals]
    .map(([kind, total]) => ({ kind, amount: total - shown.filter((entry) => entry.kind === kind).length }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount)
    .map(({ kind, amount }) => count(amount, kind, /(s|ch)$/.test(kind) ? `${kind}es` : `${kind}s`));
  return left.length > 1 ? ` (${left.join(", ")})` : "";
}

/** It suggests a larger budget only where that would show more. */
function footer(entries: number, otherLines: number, isFull: boolean, kinds = ""): string {
  const parts = [
    ...(entries > 0 ? [count(entries, "entry", "entries") + kinds] : []),
    ...(otherLines > 0 ? [count(otherLines, "other line")] : []),
  ];
  if (parts.length === 0) return "";
  return `Left out: ${parts.join(" and ")}. Search with \`git memnyx recall WORDS\`${isFull ? ", or raise --budget" : ""}.`;
}

/** By UTF-16 units, the largest count that anyone takes of a text's characters. */
export function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return limit < 1 ? "" : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}
