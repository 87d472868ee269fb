import { MemnyxError } from "../../errors.js";
import { comparableText } from "../../text/compare.js";
import { contrasts, switchesIn } from "../../text/contrast.js";
import { shorten } from "../../text/display.js";
import { sharedWords, stemsOf } from "../../text/likeness.js";
import { compareTimes } from "../../text/time.js";
import { isUnspaced } from "../../text/words.js";
import { slugify } from "../naming.js";

// Plain data and no parser, so that a brief can list open items from its cache.

/** One checkbox of a workstream. */
export interface WorkItem {
  text: string;
  done: boolean;
  /** The entry that it is. A nested checkbox is part of its parent's. */
  id?: string | undefined;
}

export interface Workstream {
  slug: string;
  /** `id` is that of the session's entry, while fold has not taken it. */
  status?: { text: string; date: string | undefined; id?: string | undefined } | undefined;
  items: WorkItem[];
}

/** What a session adds to its workstream, while it has not been folded yet. */
export interface Contribution extends Workstream {
  at: string;
  /** The items that it completed. */
  ticks: string[];
}

/** In the fold record: the session's status and ticks have reached its workstream. */
export const WORKSTREAM_KEY = "workstream";

/** A wording with extra words still names an item if this share of its words is the item's. */
const LEAST_OVERLAP = 0.7;

/** The slug of a workstream's name or an item's text. `C++` and `C#` are spelt out, to stay apart from `C`. */
export function workSlug(text: string, limit?: number): string {
  const spelt = text.replaceAll(/(?<=\p{L})\+\+/gu, "pp").replaceAll(/(?<=\b[a-z])#(?![\p{L}\p{N}])/giu, "sharp");
  return slugify(spelt, limit);
}

/** The slug of a workstream that someone named. It becomes a file's name, so what looks like a path is refused. */
export function workstreamSlug(name: string): string {
  const slug = workSlug(name.trim().replace(/\.md$/i, ""));
  if (slug && !/[\\/]|\.\./.test(name.normalize("NFKC"))) return slug;
  const hint = "Give a few words with letters or digits, and no `/`, `\\` or `..`.";
  throw new MemnyxError("usage", `"${shorten(name, 80)}" cannot name a workstream.`, hint);
}

export function isSameItem(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && comparableText(a) === comparableText(b);
}

/** The items that `wanted` may mean: those of the strictest test that any passes, open ones before ticked ones. */
export function itemsLike<T extends WorkItem>(wanted: string, items: readonly T[]): T[] {
  const slug = workSlug(wanted, Infinity);
  const stemsIn = (text: string) => stemsOf(workSlug(text, Infinity));
  const words = stemsIn(wanted);
  const isSlug = (text: string) => workSlug(text, Infinity) === wanted || workSlug(text) === wanted;
  const tests = [
    (text: string) => slug !== "" && (workSlug(text, Infinity) === slug || workSlug(text) === slug),
    (text: string) => covers(stemsIn(text), words),
    (text: string) => covers(words, stemsIn(text)) && stemsIn(text).size >= LEAST_OVERLAP * words.size,
    (text: string) => isUnspaced(slug) && workSlug(text, Infinity).includes(slug),
  ].map((test) => (text: string) => test(text) && mayName(wanted, text));
  const found =
    [(text: string) => isSameItem(text, wanted), (text: string) => wanted.includes("-") && isSlug(text), ...tests]
      .map((test) => items.filter(({ text }) => test(text)))
      .find(({ length }) => length > 0) ?? [];
  const open = found.filter(({ done }) => !done);
  return open.length > 0 ? open : found;
}

/** A few of an item's words name it, unless they say something else. All of them, less a flag, say something else too. */
function mayName(wanted: string, item: string): boolean {
  const [given, listed] = [switchesIn(wanted), switchesIn(item)];
  const isWhole = covers(stemsOf(`${wanted} ${listed.join(" ")}`), stemsOf(item));
  const lacks = (some: string[], all: string[]) => all.some((one) => !some.includes(one));
  return !contrasts(wanted, item) && !lacks(listed, given) && !(isWhole && lacks(given, listed));
}

/** The one item that `wanted` means, if any. Throws where it could mean several. */
export function matchItem<T extends WorkItem>(wanted: string, items: readonly T[]): T | undefined {
  return pickItem(wanted, itemsLike(wanted, items));
}

/** The same, of the items that `wanted` was found to match. */
export function pickItem<T extends WorkItem>(wanted: string, found: readonly T[]): T | undefined {
  if (found.length < 2) return found[0];
  const message = `"${shorten(wanted, 80)}" matches several items:${listOfItems(found)}`;
  throw new MemnyxError("ambiguous", message, "Give more of its words, and name its workstream.");
}

/** Items for an error message, one a line. If they are from several workstreams, each line names its own. */
export function listOfItems(items: readonly (WorkItem & { workstream?: string })[]): string {
  const isMixed = items.some(({ workstream }) => workstream !== items[0]?.workstream);
  return items
    .slice(0, 20)
    .map(({ text, workstream }) => `\n  ${isMixed ? `${workstream}: ` : ""}${shorten(text, 120)}`)
    .join("");
}

function covers(whole: ReadonlySet<string>, part: ReadonlySet<string>): boolean {
  return part.size > 0 && sharedWords(part, whole) === part.size;
}

export function withoutItems<T extends Workstream>(workstream: T, ids: ReadonlySet<string> | undefined): T {
  return { ...workstream, items: workstream.items.filter(({ id }) => !ids?.has(id ?? "")) };
}

/** In the order that sessions ended. Within one second ticks come first, so that they close no later session's item. */
export function byEnd(a: Pick<Contribution, "at" | "ticks">, b: typeof a): number {
  return compareTimes(a.at, b.at) || b.ticks.length - a.ticks.length;
}

/** The workstreams as fold will leave them, in order of name. There may be several versions of one file. */
export function afterFold(files: readonly Workstream[], contributions: readonly Contribution[]): Workstream[] {
  const inOrder = contributions.toSorted(byEnd);
  const parts: (Workstream & Partial<Contribution>)[] = [...files, ...inOrder];
  const slugs = [...new Set(parts.map(({ slug }) => slug))].sort();
  return slugs.map((slug) => combine(slug, parts));
}

function combine(slug: string, parts: readonly (Workstream & Partial<Contribution>)[]): Workstream {
  const items = new Map<string, WorkItem>();
  const add = (item: WorkItem) => {
    const key = comparableText(item.text);
    const known = items.get(key) ?? item;
    const isAnother = item.id !== undefined && known.id !== undefined && item.id !== known.id;
    const recurs = isAnother && known.done && !item.done;
    items.set(key, recurs ? item : { ...known, done: known.done || item.done });
  };
  // A session may complete what a session that finalized after it has listed. Such a tick waits until the end.
  const waiting: string[] = [];
  let status: Workstream["status"];
  for (const part of parts.filter((one) => one.slug === slug)) {
    if (part.status && (part.status.date ?? "") >= (status?.date ?? "")) status = part.status;
    for (const item of part.items) add(item);
    for (const text of part.ticks ?? []) {
      if (items.has(comparableText(text))) add({ text, done: true });
      else waiting.push(text);
    }
  }
  for (const text of waiting) add({ text, done: true });
  return { slug, status, items: [...items.values()] };
}
