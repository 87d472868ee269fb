export const DAY_MS = 86_400_000;

/** A date, or a date and time, as a marker may give it. */
export const ISO_TIME: RegExp = /^\d{4}-\d\d-\d\d([T ][\d:.]+ ?(Z|[+-][\d:]+)?)?$/;

/** ISO 8601 in local time with its offset, so that the date in it is the one the user saw. */
export function timestamp(date: Date): string {
  const offset = -date.getTimezoneOffset();
  const local = new Date(date.getTime() + offset * 60_000).toISOString().slice(0, 19);
  const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, "0");
  return `${local}${offset < 0 ? "-" : "+"}${twoDigits(Math.abs(offset) / 60)}:${twoDigits(Math.abs(offset) % 60)}`;
}

export function dateOf(time: string): string {
  return time.slice(0, 10);
}

export function clockOf(time: string): string {
  return time.slice(11, 16) || "00:00";
}

/** Oldest first, whatever the offsets. A time that is missing or unreadable counts as oldest. */
export function compareTimes(a: string | undefined, b: string | undefined): number {
  return (Date.parse(a ?? "") || 0) - (Date.parse(b ?? "") || 0);
}

/** A span in its largest whole unit: "5 min", "3 h", "2 days". */
export function spanOf(milliseconds: number): string {
  const minutes = Math.max(0, Math.floor(milliseconds / 60_000));
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
}

export function ageOf(time: string, now: Date): string {
  const then = Date.parse(time);
  return Number.isNaN(then) ? "at an unknown time" : `${spanOf(now.getTime() - then)} ago`;
}

export function today(now: Date): string {
  return dateOf(timestamp(now));
}

export function ageInDays(time: string, now: Date): number {
  return Math.round((Date.parse(today(now)) - Date.parse(dateOf(time))) / DAY_MS);
}

export function utcMinute(now: Date): string {
  return `${now.toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** In milliseconds. A timer that is set for longer fires at once. */
export function timerFor(milliseconds: number): number {
  return Math.min(Math.ceil(milliseconds), 2 ** 31 - 1);
}
