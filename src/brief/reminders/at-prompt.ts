import type { Scope } from "../../project/scope.js";
import { namesIn } from "../../search/catalog/mentions.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import type { Memory } from "../../search/memory.js";
import { readSnapshot } from "../../sources/snapshot.js";
import { keywordsOf, searchTerms, stemOf } from "../../text/words.js";
import { disputeNote } from "../parts/entry-lines.js";
import { isNewTo, type ModelContext, roomFor } from "./context.js";
import { snapshotNameOf, type TriggerIndex, withStoredIndex } from "./trigger-index.js";
import { isWorthReminding } from "./triggers.js";
import { LEAD, MOST_ENTRIES, type Offered, pitfallsFirst, type Reminder, reminderOf } from "./wording.js";

/** A pasted log follows the request, and would drown it. */
const MOST_CHARACTERS = 2000;
/** Of the best match's score, what another must have to be its rival. */
const RIVAL_FROM = 0.7;
/** Among more rivals than this, none stands out. */
const MOST_RIVALS = 2 * MOST_ENTRIES;
const MOST_NAMES = 20;

/** Words that any request may have, whatever it is about. */
const OF_ANY_REQUEST = new Set(
  (
    "add again ahead all also any but change check code continue could did done else explain file files fine fix get go good " +
    "great hello help hi if into just know like look looks make me more my need new next no not now ok okay one please proceed " +
    "run see should show some sure tell than thank thanks them these they thing think those too try up update use want work " +
    "would write yes your"
  ).split(" "),
);

interface Asker {
  scope: Scope;
  context: ModelContext;
  /** The profile's id. */
  agent: string;
  calls: number;
}

/** The titles of the best few matches for a prompt, if they stand out. The prompt goes nowhere, and is not kept. */
export async function promptReminder(
  { scope, context, agent, calls }: Asker,
  prompt: string,
): Promise<Reminder | undefined> {
  const room = roomFor(context, "prompt", calls);
  // Some agents pass our own request to record through this hook.
  if (room === 0 || scope.config.reminders?.prompt === false || prompt.startsWith(LEAD)) return undefined;
  const request = prompt.slice(0, MOST_CHARACTERS);
  const words = keywordsOf(request).filter((word) => word.length > 1 && !OF_ANY_REQUEST.has(word));
  if (words.length === 0) return undefined;

  const question = { request, words, now: scope.env.now().getTime() };
  const stored = await withStoredIndex(scope, (index) => ({
    best: fromSnapshot(scope, index, question),
    refs: index.facts.refs,
  }));
  const best = stored?.result.best ?? (await fromMemory(scope, question));

  return reminderOf(scope, {
    subject: "on the subject of this request",
    candidates: pitfallsFirst(best.filter(({ entry }) => isNewTo(context, agent, entry))),
    room,
    refs: stored?.result.refs,
    byTitle: true,
    footer: () => "`git memnyx recall ID` gives more.",
  });
}

interface Question {
  request: string;
  words: readonly string[];
  now: number;
}

/** Undefined where the snapshot is gone, or has an entry that the index of a very large memory has left out. */
function fromSnapshot(scope: Scope, index: TriggerIndex, question: Question): Offered[] | undefined {
  const memory = readSnapshot(scope, snapshotNameOf(scope), index.generation);
  const places = memory && standingOut(memory, question).map(({ id }) => index.placesOf(`id:${id}`)[0]);
  return places?.every((place) => place !== undefined) ? places.map((place) => index.at(place)) : undefined;
}

async function fromMemory(scope: Scope, question: Question): Promise<Offered[]> {
  const { readMemory } = await import("../../sources/all.js");
  const { beginReading } = await import("../../sources/reading/reading.js");
  const memory = await readMemory(beginReading(scope));
  return standingOut(memory, question).map((entry) => ({ entry, dispute: disputeNote(memory, entry.id) }));
}

function standingOut(memory: Memory, { request, words, now }: Question): MemoryEntry[] {
  const { series } = memory;
  const isName = (name: string) => series.some((one) => name.startsWith(`${one}-`)) || memory.find(name);
  const names = namesIn(request, series).slice(0, MOST_NAMES).filter(isName);
  const hits = memory.search(
    { words: [...names, ...words].join(" "), typos: false, now },
    { limit: MOST_RIVALS, minMatch: RIVAL_FROM, order: "relevance", accepts: isWorthReminding },
  );
  const isNamed = (entry: MemoryEntry) =>
    [entry.id, ...(entry.names ?? [])].some((name) => names.includes(name.toLowerCase()));
  const standsOut = (entry: MemoryEntry) => isNamed(entry) || (hits.total <= MOST_RIVALS && sharesEnough(entry, words));
  return [...hits].filter(standsOut).slice(0, MOST_ENTRIES);
}

/** Some entry is always the best match. The longer the prompt, the more words it may share with one by chance. */
function sharesEnough({ text, why, evidence }: MemoryEntry, words: readonly string[]): boolean {
  const terms = searchTerms([text, why, ...evidence].join("\n"));
  const shared = [...new Set(words.map(stemOf))].filter((stem) => terms.includes(` ${stem} `)).length;
  return shared >= (words.length <= 2 ? 1 : words.length <= 12 ? 2 : words.length <= 40 ? 3 : 4);
}
