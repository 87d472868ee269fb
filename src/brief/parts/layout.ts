import type { MemoryEntry } from "../../search/source-contents.js";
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
}

export interface BriefContent {
  head: readonly string[];
  /** What matters most comes first. */
  sections: readonly BriefSection[];
  /** How many entries there are in all. */
  total: number;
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
export function fitBrief({ head, sections, total }: BriefContent, budget: number): FittedBrief {
  const longestFooter = footer(total, Math.max(1, sections.flatMap(({ lines }) => lines).length), true);
  const opening = cut(printable(head.join("\n")), budget - longestFooter.length - 3);
  let room = budget - opening.length - longestFooter.length - 3;
  const parts = sections.map(({ title, lines, share }) => ({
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
  fill(({ used, allowance }, cost) => used + cost <= allowance);
  fill(() => true);

  const filled = parts.filter(({ taken }) => taken.length > 0);
  const body = filled.map(({ heading, taken }) => heading + taken.map(({ text }) => text).join("")).join("");
  const shown = filled.flatMap(({ taken }) => taken.flatMap(({ shows }) => shows ?? []));
  const dropped = parts.flatMap(({ waiting, taken }) => waiting.slice(taken.length)).filter(({ shows }) => !shows);
  const omitted = Math.max(0, total - shown.length);
  const isFull = parts.some(({ waiting, taken }) => waiting.length > taken.length);
  const text = [opening + body, footer(omitted, dropped.length, isFull)].filter(Boolean).join("\n\n");
  return { text: cut(text, budget - 1), shown, omitted };
}

/** Breadcrumbs and what is done are left out at any budget. */
function footer(entries: number, otherLines: number, isFull: boolean): string {
  const parts = [
    ...(entries > 0 ? [count(entries, "entry", "entries")] : []),
    ...(otherLines > 0 ? [count(otherLines, "other line")] : []),
  ];
  if (parts.length === 0) return "";
  return `Left out: ${parts.join(" and ")}. Search with \`git memnyx recall WORDS\`${isFull ? ", or raise --budget" : ""}.`;
}

/** By UTF-16 units, the largest count that anyone takes of a text's characters. */
function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return limit < 1 ? "" : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}
