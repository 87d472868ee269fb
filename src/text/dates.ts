import { DAY_MS, dateOf, today } from "./time.js";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
export const MONTH_NAME = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?`;
const YEAR = String.raw`[12]\d{3}`;
const MM = "(?:0[1-9]|1[0-2])";
const DD = String.raw`(?:0[1-9]|[12]\d|3[01])`;
const DAY = `(?:${DD}|[1-9])(?:st|nd|rd|th)?`;
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?`;
const ZONE = String.raw`(?: ?(?<half>[ap]m)\b)?(?: ?(?<zone>[+-]\d\d:?\d\d))?`;
// 01/02/2026 is left out on purpose: it is January in one country and February in the next.
const FULL = `${YEAR}[-/]${MM}[-/]${DD}|(?<![a-z])(?:${MONTH_NAME} ${DAY}|${DAY} ${MONTH_NAME}),? ${YEAR}`;
const AMBIGUOUS = /\b\d\d?([-/.])\d\d?\1(?:\d\d){1,2}\b/;

const pattern = (days: string) => new RegExp(String.raw`(?<!\d)(${days})(?!\d)(?:(?:T|,? )${CLOCK}${ZONE})?`, "i");

/** The patterns to try, in order. Only `full` is safe in any text: the others also match numbers and versions. */
const FORMS = {
  /** `2026-05-03`, `2026/05/03`, `May 3, 2026` and `3 May 2026`. */
  full: [pattern(FULL)],
  /** Also `20260503`, as in a file's name. */
  compact: [pattern(String.raw`${FULL}|20\d\d${MM}${DD}`)],
  /** Also `2026.5.3`, `2026-05`, `May 2026` and `May 3`. */
  partial: [
    pattern(String.raw`${FULL}|\b${YEAR}[-/.](?:${MM}|[1-9])(?:[-/.]${DAY})?`),
    pattern(String.raw`\b${MONTH_NAME} (?:${YEAR}|${DAY})`),
  ],
};

export interface FoundDate {
  index: number;
  /** As it is written, with its time of day if it has one. */
  text: string;
  /** The same without the time of day. */
  dayText: string;
  /** YYYY-MM-DD. */
  date: string;
  /** Milliseconds since 1970. A time without a zone counts as UTC. */
  time: number;
}

/** The first date in a text. One with no day is its month's last day. One with no year is its latest before `now`. */
export function findDate(text: string, forms: keyof typeof FORMS = "full", now = new Date(0)): FoundDate | undefined {
  if (forms !== "partial" && !/\d{4}/.test(text)) return undefined;
  const match = FORMS[forms].map((form) => form.exec(text)).find(Boolean);
  if (!match?.groups) return undefined;
  const [written, dayText = ""] = match;
  const { hour = "0", minute = "0", second = "0", half, zone } = match.groups;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const midnight = midnightOf(dayText, now);
  const time = midnight + ((hours * 60 + Number(minute) - minutesAhead(zone)) * 60 + Number(second)) * 1000;
  return { index: match.index, text: written, dayText, date: dateOf(new Date(midnight).toISOString()), time };
}

function midnightOf(dayText: string, now: Date): number {
  const numbers = dayText.match(/(?<!\d)\d{4}|\d\d?/g)?.map(Number) ?? [];
  const named = MONTHS.flatMap((name, index) => (dayText.toLowerCase().includes(name.toLowerCase()) ? index + 1 : []));
  const [month = 1, day] = [...named, ...numbers.filter((number) => number < 100)];
  const inYear = (year: number) => (day ? Date.UTC(year, month - 1, day) : Date.UTC(year, month, 0));
  const latestYear = now.getFullYear() - Number(inYear(now.getFullYear()) > now.getTime() + DAY_MS);
  return inYear(numbers.find((number) => number >= 100) ?? latestYear);
}

function minutesAhead(zone: string | undefined): number {
  if (!zone) return 0;
  return (zone.startsWith("-") ? -1 : 1) * (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2)));
}

/** The date, even a partial one, in a text that is known to be dated, such as a Status heading. */
export function dateIn(text: string, now: Date): string | undefined {
  return findDate(text, "partial", now)?.date;
}

/** The date that a text begins with, markup aside. */
export function leadingDate(text: string): string | undefined {
  const found = findDate(text.slice(0, 40));
  return found && !/\w/.test(text.slice(0, found.index)) ? found.date : undefined;
}

/** The text with today in place of its date, in the same form unless that is ambiguous. Undefined if it has no date. */
export function redate(text: string, now: Date): string | undefined {
  const written = findDate(text, "partial")?.dayText ?? AMBIGUOUS.exec(text)?.[0];
  const isNumeric = /^\d+[-/.]/.test(written ?? "");
  return written && text.replace(written, isNumeric ? today(now) : spokenDate(now, /^\d/.test(written)));
}

/** "May 3, 2026", or "3 May 2026". */
export function spokenDate(now: Date, dayFirst = false): string {
  const [year, month = 1, day] = today(now).split("-").map(Number);
  return dayFirst ? `${day} ${MONTHS[month - 1]} ${year}` : `${MONTHS[month - 1]} ${day}, ${year}`;
}
