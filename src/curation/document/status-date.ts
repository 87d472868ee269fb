import type { Document } from "../../markdown/document.js";
import { editLines, linesIn, splitLines } from "../../markdown/lines.js";
import { contentBlocks } from "../../markdown/section-edits.js";
import { headingKey } from "../../markdown/sections.js";
import { SECTION_POLICIES, type SectionPolicies } from "../../merge/basics/policies.js";
import { dateIn, findDate, redate, spokenDate } from "../../text/dates.js";
import { type TitledSection, titleOfSection } from "./places.js";

export const STATUS_LIFE_DAYS = 30;
const STAMP = /^[\W_]*(?:(?:last )?updated|as of|date\b|\d{4}-)/i;
const WORDS_OF_TIME = /\b(?:as of|last|updated|on|at|utc|\d+)\b/g;

/** The date in a Status heading or in a first line such as "As of May 3, 2026", whichever is later. */
export function statusDate(document: Document, place: TitledSection, now: Date): string | undefined {
  const opening = document.lines[contentBlocks(document, place.section)[0]?.start ?? -1] ?? "";
  const dates = [titleOfSection(place), STAMP.test(opening) ? opening : ""].flatMap((text) => dateIn(text, now) ?? []);
  return dates.sort().at(-1);
}

/** Whether a heading makes a claim, as "Status: green" does. It is not redated, since the claim may be outdated. */
export function hasOwnWords(heading: string, policies: SectionPolicies): boolean {
  const withoutDate = (text: string) => text.replace(findDate(text, "partial")?.dayText ?? "", "");
  const words = (text: string) => headingKey(headingKey(withoutDate(text)).replaceAll(WORDS_OF_TIME, ""));
  return !Object.keys({ ...SECTION_POLICIES, ...policies }).some((title) => words(title) === words(heading));
}

/** The first line of a Status whose heading is not dated. */
export function dateLine(now: Date): string {
  return `As of ${spokenDate(now)}:`;
}

export function isDateLine(line: string): boolean {
  return /^As of \w+ \d+, \d{4}:$/.test(line);
}

/** The text with today's date in this section's heading. */
export function withDatedHeading(text: string, place: TitledSection, now: Date): string {
  const source = splitLines(text);
  const title = titleOfSection(place).split("\n")[0] ?? "";
  const range = { start: place.section.start, end: place.section.start + 1 };
  const dated = redate(title, now) ?? `${title} (${spokenDate(now)})`;
  const lines = linesIn(source, range).map((line) => line.replace(title, () => dated));
  return editLines(source, [{ ...range, lines }]);
}
