import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import { readJson } from "../../store/files.js";
import { writeIfPossible } from "../../store/writes.js";

/** What one context of a model has been given. Compaction and a subagent each begin a new one. */
export interface ModelContext {
  /** The ids of the entries that it has seen. */
  given: string[];
  /** For each file that it was reminded at: the index's generation then, and the entries that were only counted. */
  visited: Record<string, { generation: string; passedOver: string[] }>;
  /** Each reminder, as the number of tool calls before it and its length. */
  spent: [call: number, characters: number][];
  /** `lost`: a compaction has taken it, and no start hook will follow. */
  brief?: "given" | "lost" | undefined;
  /** The parent's context, while a subagent runs whose calls cannot be told from its parent's. */
  outer?: ModelContext | undefined;
}

/** In any this many tool calls, reminders have this many characters in all. */
const WINDOW_CALLS = 200;
const WINDOW_CHARACTERS = 5000;
/** Files are many, and would leave nothing for a failure or a prompt. */
const KEPT_FROM_FILES = 1200;
/** What an agent puts around a hook's text. */
const WRAPPING = 100;
const MOST_CHARACTERS = 1200;
/** With less room than this, nothing useful can be said. */
const LEAST_CHARACTERS = 400;

export type Occasion = "prompt" | "file" | "failure";

export function newContext(given: readonly string[] = [], brief?: ModelContext["brief"]): ModelContext {
  return { given: [...given], visited: {}, spent: [], brief };
}

/** One that is missing or damaged reads as new. */
export function readContext(path: string): ModelContext {
  const stored = readJson<ModelContext | null>(path);
  const isWhole = Array.isArray(stored?.given) && Array.isArray(stored.spent) && stored.visited instanceof Object;
  return isWhole ? stored : newContext();
}

/** False where it cannot be written. A reminder is then held back, or it would come at every call. */
export function saveContext(path: string, context: ModelContext): boolean {
  return writeIfPossible(path, JSON.stringify(context));
}

/** Whether an agent has neither been given an entry in this context, nor loads it by itself. */
export function isNewTo({ given }: ModelContext, agent: string, { id, loadedBy }: MemoryEntry): boolean {
  return !given.includes(id) && !loadedBy?.includes(agent);
}

/** The most characters that a reminder may have after this many tool calls. 0 if there can be none. */
export function roomFor({ spent }: ModelContext, occasion: Occasion, calls: number): number {
  const used = spent.reduce((sum, [call, characters]) => (call > calls - WINDOW_CALLS ? sum + characters : sum), 0);
  const room = WINDOW_CHARACTERS - (occasion === "file" ? KEPT_FROM_FILES : 0) - used - WRAPPING;
  return room < LEAST_CHARACTERS ? 0 : Math.min(room, MOST_CHARACTERS);
}

/** The number of tool calls from which there is room again. */
export function silentUntil(context: ModelContext, occasion: Occasion, calls: number): number {
  const turns = [calls, ...context.spent.map(([call]) => call + WINDOW_CALLS).filter((call) => call > calls)];
  return turns.find((call) => roomFor(context, occasion, call) > 0) ?? calls;
}

export function noteReminder(
  context: ModelContext,
  { text, ids }: { text: string; ids: string[] },
  calls: number,
): void {
  context.given.push(...ids);
  context.spent = [...context.spent.filter(([call]) => call > calls - WINDOW_CALLS), [calls, text.length + WRAPPING]];
}
