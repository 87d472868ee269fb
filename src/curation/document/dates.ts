import { dateOf, timestamp } from "../../text/time.js";

const MONTHS = "January February March April May June July August September October November December".split(" ");
const MONTH = String.raw`(?<name>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|Sept)\.?`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>\d{4})`;

interface Day {
  year: string;
  month: string;
  day: string;
  name: string;
}

const iso = ({ year, month, day }: Day) => `${year}-${month}-${day}`;
const monthFirst = ({ name, day, year }: Day) => `${name} ${Number(day)}, ${year}`;

// 01/02/2026 is left out: there is no telling which day it is.
const FORMS = [
  { source: String.raw`${YEAR}[-/.](?<month>\d\d?)(?:[-/.]${DAY})?`, write: iso },
  { source: `${MONTH} ${DAY},? ${YEAR}`, write: monthFirst },
  { source: `${DAY} ${MONTH},? ${YEAR}`, write: ({ name, day, year }: Day) => `${Number(day)} ${name} ${year}` },
  { source: `${MONTH} ${YEAR}`, write: monthFirst },
  { source: `${MONTH} ${DAY}`, write: monthFirst },
].map(({ source, write }) => ({ pattern: new RegExp(String.raw`\b${source}(?!\d)`, "i"), write }));

const AMBIGUOUS = /\b\d\d?([-/.])\d\d?\1(?:\d\d){1,2}\b/;

const DAY_MS = 86_400_000;

function firstDate(text: string) {
  for (const { pattern, write } of FORMS) {
    const found = pattern.exec(text);
    if (found?.groups) return { written: found[0], parts: found.groups, write };
  }
  return undefined;
}

/** The date in a text, as YYYY-MM-DD. One with no year is its latest occurrence, and one with no day its month's end. */
export function dateIn(text: string, now: Date): string | undefined {
  const parts = firstDate(text)?.parts;
  if (!parts) return undefined;
  const named = MONTHS.findIndex((name) => name.toLowerCase().startsWith(parts.name?.toLowerCase() ?? "?"));
  const month = parts.month ? Number(parts.month) - 1 : named;
  if (month < 0 || month > 11) return undefined;
  const inYear = (year: number) =>
    parts.day ? Date.UTC(year, month, Number(parts.day)) : Date.UTC(year, month + 1, 0);
  const thisYear = now.getFullYear();
  const latestYear = inYear(thisYear) > now.getTime() + DAY_MS ? thisYear - 1 : thisYear;
  return dateOf(new Date(inYear(parts.year ? Number(parts.year) : latestYear)).toISOString());
}

export function today(now: Date): string {
  return dateOf(timestamp(now));
}

export function ageInDays(time: string, now: Date): number {
  return Math.round((Date.parse(today(now)) - Date.parse(dateOf(time))) / DAY_MS);
}

function dayOf(now: Date): Day {
  const [year = "", month = "", day = ""] = today(now).split("-");
  return { year, month, day, name: MONTHS[Number(month) - 1]?.slice(0, 3) ?? "" };
}

/** The text with today in place of its date, in the same form unless that is ambiguous. Undefined if it has no date. */
export function redate(text: string, now: Date): string | undefined {
  const found = firstDate(text);
  if (found) return text.replace(found.written, found.write(dayOf(now)));
  return AMBIGUOUS.test(text) ? text.replace(AMBIGUOUS, today(now)) : undefined;
}

export function withoutDate(text: string): string {
  return text.replace(firstDate(text)?.written ?? "", "");
}

export function spokenDate(now: Date): string {
  return monthFirst(dayOf(now));
}

export function utcMinute(now: Date): string {
  return `${now.toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
