import { MemnyxError } from "../errors.js";
import { writeFrontMatter } from "../markdown/front-matter.js";
import { parseListItem } from "../markdown/list-item.js";
import { ENTRY_ID_DIGITS } from "../model/entry/entry.js";
import { reparse, type Session } from "../model/session/session.js";
import { addEntries, updateMarker } from "../model/session/session-edits.js";
import {
  afterFold,
  isSameItem,
  itemsLike,
  listOfItems,
  matchItem,
  pickItem,
  type WorkItem,
  workSlug,
  workstreamSlug,
} from "../model/shared/workstream.js";
import { titleOf } from "../model/shared/workstream-file.js";
import { contributionOf, workstreamOf } from "../model/shared/workstream-fold.js";
import type { Scope } from "../project/scope.js";
import type { Memory } from "../search/memory.js";
import { readMemory } from "../sources/all.js";
import { beginReading } from "../sources/reading/reading.js";
import { unwrapped } from "../text/compare.js";
import { quoted, shorten } from "../text/display.js";
import { shellWord } from "../text/shell.js";
import { timestamp } from "../text/time.js";
import { type Assignment, describeActiveSession } from "./claims.js";

/** The workstream, and the item on it, that a session works on. */
export interface Binding {
  workstream: string;
  item: string | undefined;
}

const LONGEST_ITEM = 500;

/** An item that matches none of the workstream's is a new one. Without a workstream, the item finds its own. */
export async function bindingFor(
  scope: Scope,
  given: { workstream?: string | undefined; item?: string | undefined },
): Promise<Binding | undefined> {
  const named = given.workstream === undefined ? undefined : workstreamSlug(given.workstream);
  if (given.item === undefined) return named === undefined ? undefined : { workstream: named, item: undefined };
  const wanted = itemText(given.item);
  const memory = await readMemory(beginReading(scope));
  const listed = matchItem(wanted, itemsOf(memory.workstreams, named));
  if (listed) return { workstream: listed.workstream, item: listed.text };
  if (named) return { workstream: named, item: wanted };
  const hint = `Name the workstream of a new item: --workstream ${shellWord(memory.lastWorkstream ?? "NAME")}.`;
  throw new MemnyxError("usage", `No workstream has an item like "${shorten(wanted, 80)}".`, hint);
}

/** Whether a session may be given this binding: it has none yet, or the same. */
export function suits(session: Session, { workstream, item }: Binding): boolean {
  const own = session.marker.open_item_summary;
  return (workstreamOf(session) ?? workstream) === workstream && (!own || !item || isSameItem(own, item));
}

export function bind(session: Session, binding: Binding | undefined): Session {
  if (!binding) return session;
  const { workstream, item } = binding;
  const noItem = { open_item_slug: undefined, open_item_summary: undefined };
  const isMoving = session.marker.open_item_summary !== undefined && !suits(session, binding);
  const free = isMoving ? reparse(session, writeFrontMatter(session.text, noItem)) : session;
  const slug = workSlug(item ?? "") || undefined;
  return updateMarker(free, { workstream_slug: workstream, open_item_slug: slug, open_item_summary: item });
}

/** What whoever starts on this work must not miss. */
export function workWarnings({ env }: Scope, session: string, work: Assignment | undefined): string[] {
  if (!work) return [];
  const others = work.others.map((claim) => {
    const other = describeActiveSession(claim, env.now());
    if (isSameItem(claim.item ?? undefined, work.item)) {
      return `WARNING: another session is on the same item: ${other}. Agree who does it, or \`git memnyx abandon\` one of the two.`;
    }
    return `Also active on ${work.workstream}, and left as it is: ${other}, in ${claim.path}.`;
  });
  const move = `git memnyx start --resume ${shellWord(session)} --workstream ${work.workstream} --item TEXT`;
  const ticked = `"${quoted(work.item ?? "", 120)}" is already ticked. To move this session to another item: \`${move}\`.`;
  return work.isTicked ? [...others, ticked] : others;
}

/**
 * Notes in the marker the items and other follow-ups that a session completed, each given by its words or its id.
 * Its own item, if that is new and unfinished, becomes a
 * follow-up, which fold then lists.
 */
export async function withItemsDone(scope: Scope, session: Session, done: readonly string[]): Promise<Session> {
  const own = session.marker.open_item_summary;
  if (done.length === 0 && !own) return session;
  const memory = await readMemory(beginReading(scope));
  const workstreams = afterFold(memory.workstreams, [contributionOf(session) ?? []].flat());
  let workstream = workstreamOf(session);
  const isNew = !itemsOf(workstreams, workstream).some(({ text }) => isSameItem(text, own));
  const newItem = own && workstream && isNew ? [{ text: own, done: false, workstream }] : [];

  const ticks = new Set(session.marker.done);
  const closes = new Set(session.marker.closes);
  const everyFollowup = done.length > 0 ? memory.entries(({ kind }) => kind === "followup") : [];
  for (const wanted of done.map(itemText)) {
    const items = [...itemsOf(workstreams, workstream), ...newItem];
    const others = everyFollowup
      .map(({ id, text, done = false }) => ({ id, text: titleOf(text), done }))
      .filter(({ id, text }) => !items.some((item: WorkItem) => item.id === id || isSameItem(item.text, text)));
    const named = memory.find(wanted);
    const words = named?.kind === "followup" ? titleOf(named.text) : wanted;
    const byId = [...items, ...others].filter((item: WorkItem) => item.id === wanted);
    const found: WorkItem[] = byId.length > 0 ? byId : itemsLike(words, [...items, ...others]);
    // Of two that match as well, the workstream's own is meant.
    const isFound = (one: WorkItem) => found.includes(one);
    const item = pickItem(wanted, items.filter(isFound));
    const other = item ? undefined : pickItem(wanted, others.filter(isFound));
    if (item) {
      workstream = item.workstream;
      ticks.add(item.text);
    } else if (other) {
      // Its twins are hidden behind it, and would otherwise take its place.
      for (const id of [other.id, ...memory.repeatsOf(other.id)]) closes.add(id);
    } else throw unknownItem(wanted, workstream, [...items, ...others]);
  }
  const { env } = scope;
  const followups = newItem
    .filter(({ text }) => !ticks.has(text))
    .map(({ text }) => ({
      id: env.randomHex(ENTRY_ID_DIGITS),
      kind: "followup" as const,
      text,
      done: false,
      at: timestamp(env.now()),
      evidence: [],
      supersedes: [],
      buildsOn: [],
    }));
  return updateMarker(addEntries(session, followups), {
    workstream_slug: workstream,
    done: [...ticks],
    closes: [...closes],
  });
}

/** The items and other follow-ups that a session completed, in their own words. */
export async function completedBy(scope: Scope, { marker: { done = [], closes = [] } }: Session): Promise<string[]> {
  const memory = closes.length > 0 ? await readMemory(beginReading(scope)) : undefined;
  const closed = closes.flatMap((id) => memory?.find(id) ?? []).map(({ text }) => titleOf(text));
  return [...new Set([...done, ...closed])];
}

/** Whether a session has completed each of these already. */
export async function hasCompleted(scope: Scope, session: Session, done: readonly string[]): Promise<boolean> {
  if (done.length === 0) return true;
  const completed = (await completedBy(scope, session)).map((text) => ({ text, done: true }));
  const isCompleted = (words: string) => itemsLike(words, completed).length > 0;
  const rest = done.filter((words) => !isCompleted(words));
  const memory = rest.length > 0 ? await readMemory(beginReading(scope)) : undefined;
  return rest.every((id) => completed.some(({ text }) => isSameItem(text, titleOf(memory?.find(id)?.text ?? ""))));
}

function itemsOf(workstreams: Memory["workstreams"], only: string | undefined): (WorkItem & { workstream: string })[] {
  return workstreams
    .filter(({ slug }) => only === undefined || slug === only)
    .flatMap(({ slug, items }) => items.map((item) => ({ ...item, workstream: slug })));
}

/** A line that was pasted from the list still has its checkbox. */
function itemText(given: string): string {
  const { done, content } = parseListItem(unwrapped(given));
  const text = done === undefined ? unwrapped(given) : content;
  if (text !== "" && text.length <= LONGEST_ITEM) return text;
  throw new MemnyxError("usage", `An item has from 1 to ${LONGEST_ITEM} characters.`, "Name it in a few words.");
}

function unknownItem(wanted: string, workstream: string | undefined, items: readonly WorkItem[]): MemnyxError {
  const open = items.filter(({ done }) => !done);
  const where = workstream ? `Workstream ${workstream} has no` : "There is no";
  const hint = open.length > 0 ? `Give --done one of these:${listOfItems(open)}` : "No item is open: leave out --done.";
  return new MemnyxError(
    "unknown-id",
    `${where} item like "${shorten(wanted, 80)}", and no follow-up either, so nothing was finalized.`,
    hint,
  );
}
