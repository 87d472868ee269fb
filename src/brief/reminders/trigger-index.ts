import { closeSync, fstatSync, openSync, readSync, utimesSync } from "node:fs";
import { basename } from "node:path";
import { BUILD } from "../../build-info.js";
import type { Refs } from "../../git/refs.js";
import { linkedGitDir } from "../../project/places.js";
import type { Scope } from "../../project/scope.js";
import { ifPossible } from "../../store/writes.js";
import { onceOnly } from "../../text/once.js";
import type { Remindable, Trigger } from "./triggers.js";
import { isUnchangedSince, type Watched } from "./watched.js";

// A worktree's entries by what brings them back, in one file of the cache. Its time is that of the memory that it shows.
//
//   memnyx-triggers 1 GENERATION  BUILD  START-OF-FACTS  START-OF-TRIGGERS  START-OF-LEFT-OUT  START-OF-ENTRIES  SIZE
//   the lines of shell-lines.ts
//   `IndexFacts`, as JSON
//   a line for each trigger, with the places of its entries
//   a line for each trigger that may have more, as large-memory.ts explains
//   the entries, as JSON

export const INDEX_FOLDER = "triggers";
export const INDEX_MAGIC = "memnyx-triggers 1";

export interface IndexFacts {
  root: string;
  watched: Watched[];
  /** The default branch, which is all that a verdict asks about. It lists no other. */
  refs: Refs;
  globs: string[];
  errorTexts: string[];
  series: string[];
  /** For each agent, the entries with a glob or a path that it loads by itself. */
  loadedBy: Record<string, ByteRange[]>;
}

/** Where an entry is stored: its offset and its length. The earlier of two matters more. */
export type ByteRange = `${number}:${number}`;

type ByteSource = (start: number, length: number) => Buffer;

export function indexPathOf(scope: Scope): string {
  return scope.cache.pathOf(`${INDEX_FOLDER}/${worktreeName(scope)}`);
}

/** The cache file in which a prompt is searched for, as long as the index is current. */
export function snapshotNameOf(scope: Scope): string {
  return `${INDEX_FOLDER}/snapshot-${worktreeName(scope)}`;
}

function worktreeName(scope: Scope): string {
  const gitDir = linkedGitDir(scope);
  return gitDir ? `worktree-${basename(gitDir)}` : "main";
}

/** It reads only the entries that are asked for. A damaged file makes any of its methods throw. */
export class TriggerIndex {
  /** Differs each time that the index is written. */
  readonly generation: string;
  readonly facts: IndexFacts;
  readonly #triggers: Buffer;
  readonly #leftOut: () => Buffer;
  readonly #entriesStart: number;
  readonly #read: ByteSource;

  constructor(read: ByteSource, size: number) {
    const [title = "", build, ...numbers] = (read(0, 200).toString("latin1").split("\n")[0] ?? "").split("\t");
    const [facts = 0, triggers = 0, leftOut = 0, entries = 0, end] = numbers.map(Number);
    if (!title.startsWith(`${INDEX_MAGIC} `) || build !== BUILD || end !== size)
      throw new Error("It is not this build's index.");
    if (read(facts - 5, 5).toString() !== "\nend\n") throw new Error("The index is damaged.");
    this.generation = title.slice(INDEX_MAGIC.length + 1);
    this.facts = JSON.parse(read(facts, triggers - facts).toString()) as IndexFacts;
    this.#triggers = read(triggers, leftOut - triggers);
    this.#leftOut = onceOnly(() => read(leftOut, entries - leftOut));
    this.#entriesStart = entries;
    this.#read = read;
  }

  placesOf(trigger: Trigger): ByteRange[] {
    return wordsAfter(this.#triggers, trigger) as ByteRange[];
  }

  /** What to look for in memory itself, where the index may not hold all of a trigger's entries. */
  leftOutOf(trigger: Trigger): string[] {
    return wordsAfter(this.#leftOut(), trigger);
  }

  knows(trigger: Trigger): boolean {
    return this.placesOf(trigger).length > 0 || this.leftOutOf(trigger).length > 0;
  }

  at(place: ByteRange): Remindable {
    const [offset = 0, length = 0] = place.split(":").map(Number);
    return JSON.parse(this.#read(this.#entriesStart + offset, length).toString()) as Remindable;
  }
}

function wordsAfter(lines: Buffer, trigger: Trigger): string[] {
  const needle = `\n${trigger}\t`;
  const start = lines.indexOf(needle);
  if (start < 0) return [];
  const from = start + Buffer.byteLength(needle);
  return lines.toString("utf8", from, lines.indexOf("\n", from)).split(" ");
}

/** Undefined where the index is missing, out of date or damaged. */
export async function withStoredIndex<T>(
  scope: Scope,
  work: (index: TriggerIndex) => T | Promise<T>,
): Promise<{ result: T } | undefined> {
  const [path, now] = [indexPathOf(scope), new Date()];
  const file = ifPossible(() => openSync(path, "r"));
  if (file === undefined) return undefined;
  try {
    const { size, mtimeMs } = fstatSync(file);
    const index = new TriggerIndex((start, length) => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(file, bytes, 0, length, start));
    }, size);
    if (index.facts.root !== scope.here.root || !isUnchangedSince(index.facts.watched, mtimeMs)) return undefined;
    // Some shells compare whole seconds, and would doubt for ever an index from the same second as a change.
    ifPossible(() => utimesSync(path, now, now));
    return { result: await work(index) };
  } catch {
    return undefined;
  } finally {
    closeSync(file);
  }
}
