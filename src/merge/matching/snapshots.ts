import { parseListItem } from "../../markdown/list-item.js";
import { type FoundDate, findDate } from "../../text/dates.js";
import { oneLine, shorten } from "../../text/display.js";
import { LetterPattern } from "../../text/letter-pattern.js";
import { sectionPolicy } from "../basics/policies.js";
import type { MergeContext } from "../basics/rules.js";
import { otherSide, SIDES, type Side, type Three } from "../basics/three-way.js";
import type { Part } from "../parts/outline.js";
import type { Unit } from "./units.js";

// A snapshot is text such as a Status section or a "Last updated" line. When both sides change one, the later version
// replaces the earlier. These are the only rules of the merge that drop text.

const STAMP = new LetterPattern(
  String.raw`^[^\p{L}\d]*(?:last[ _-]?(?:updated?|modified|edited|reviewed|verified|synced)|updated|modified|as of)(?:[ _-]?(?:at|on))?[^\p{L}\d]*$`,
  "i",
);

/** What two versions of one snapshot have in common: "Status (May 3)" and "Status (May 9)" are one section. */
export function snapshotName(part: Part): string | undefined {
  const isSection = part.kind === "section";
  if (isSection ? !isReplaced(part) : !isPlainStamp(part.head)) return undefined;
  return /(?:last )?\p{L}+/u.exec(parseListItem(part.head).content.toLowerCase())?.[0];
}

const isReplaced = ({ title, rules }: Part) => sectionPolicy(title, rules.policies) === "replace";

/** "Updated 2026-05-03: moved to pnpm" may as well be a line of a log. "Last updated" and a bare date cannot. */
function isPlainStamp(line: string): boolean {
  const date = /^\W*(?:last|updated|modified|as of)/i.test(line.replaceAll("_", " ")) ? findDate(line) : undefined;
  if (!date || !STAMP.test(line.slice(0, date.index))) return false;
  return /last/i.test(line.slice(0, date.index)) || !/\p{L}{2}/u.test(line.slice(date.index + date.text.length));
}

/** The later of two versions of a "Last updated" line, or of a dated heading or label whose policy is `replace`. */
export function laterLine(lines: Three<string>, { rules: { policies }, notices }: MergeContext): string | undefined {
  const isSnapshot = (line: string) => {
    const date = findDate(line);
    if (!date || line.trimEnd().includes("\n")) return false;
    const lead = line.slice(0, date.index);
    if (STAMP.test(lead)) return true;
    return /^(?:#+ |[*_]*\p{L}[^:]*:)/u.test(line) && lead.length <= 30 && sectionPolicy(lead, policies) === "replace";
  };
  const applies = lines.base === "" ? SIDES.every((side) => isPlainStamp(lines[side])) : isSnapshot(lines.base);
  if (!applies || !SIDES.every((side) => isSnapshot(lines[side]))) return undefined;
  const winner = laterSide(findDate(lines.ours), findDate(lines.theirs));
  if (!winner) return undefined;
  const quote = (side: Side) => `"${shorten(oneLine(lines[side]), 100)}"`;
  notices.push(`${quote(otherSide(winner))} gave way to the later ${quote(winner)}.`);
  return lines[winner];
}

/** The side with the later version of a `replace` section that both sides rewrote, each under a date of its own. */
export function laterSection({ base, ours, theirs }: Unit, { rules, notices }: MergeContext): Side | undefined {
  if (ours?.kind !== "section" || !theirs || ours.text === base?.text || theirs.text === base?.text) return undefined;
  const [first, second, before] = [datedBy(ours), datedBy(theirs), base && datedBy(base)];
  const winner = laterSide(first?.date, second?.date);
  if (!winner || !first || !second || !isReplaced(ours) || !isReplaced(theirs)) return undefined;
  // A side that kept the old date, or the old dated line, added to the section and did not rewrite it.
  if ([first, second].some(({ date }) => date.time === before?.date.time)) return undefined;
  if ([ours, theirs].some(({ text }) => before && text.includes(before.part.head))) return undefined;
  if (!before && [first, second].some(({ part }) => part.kind === "item" || part.kind === "table")) return undefined;
  if (base && [ours, theirs].every((side) => onlyAddedTo(base, side))) return undefined;
  const [lost, kept] = winner === "ours" ? [second, first] : [first, second];
  const loser = winner === "ours" ? theirs : ours;
  if (loser.children.some((child) => isInSnapshot(child) && rules.entryIds(child.text).length > 0)) return undefined;
  const name = shorten(oneLine(loser.title), 60);
  notices.push(`The section "${name}" of ${lost.date.text} gave way to that of ${kept.date.text}.`);
  return winner;
}

function onlyAddedTo(base: Part, side: Part): boolean {
  const texts = new Set(side.children.map(({ text }) => text));
  // All that stands under a dated heading is of that date, if nothing stood there before.
  const wasBlank = base.children.length === 0 && findDate(side.title) !== undefined;
  return !wasBlank && base.children.every(({ text }) => texts.has(text));
}

/** A subsection is part of a snapshot only where the heading itself is dated, and is not the file's title. */
export function isInSnapshot({ kind, parent }: Part): boolean {
  return kind !== "section" || (parent !== undefined && parent.level > 1 && findDate(parent.title) !== undefined);
}

/** A section's date is in its heading, or else in the first line under it. */
function datedBy(section: Part): { part: Part; date: FoundDate } | undefined {
  for (const part of [section, ...section.children.slice(0, 1)]) {
    const date = part === section || part.kind !== "section" ? findDate(part.head.split("\n")[0] ?? "") : undefined;
    if (date) return { part, date };
  }
  return undefined;
}

export function laterSide(ours: FoundDate | undefined, theirs: FoundDate | undefined): Side | undefined {
  if (!ours || !theirs || ours.time === theirs.time) return undefined;
  return ours.time > theirs.time ? "ours" : "theirs";
}
