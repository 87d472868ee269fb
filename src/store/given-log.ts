import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../env.js";
import { ifPossible } from "./writes.js";

// How often each entry was given to an agent in this clone. A line has an id, a time and a count, and nothing else.

export interface Given {
  count: number;
  /** When it was last given, in milliseconds. */
  last: number;
}

const NAME = "given.log";
const MOST_BYTES = 1024 * 1024;
const LINE = /^([^\t\n]+)\t(\d{1,15})\t(\d{1,15})$/gm;

/** By the entry's id. A log that is missing reads as empty, and a damaged line is passed over. */
export function readGiven(stateDir: string): Map<string, Given> {
  return totalsIn(join(stateDir, NAME));
}

/** Takes no lock, since one append is whole. Where the clone cannot be written to, nothing is counted. */
export function logGiven(stateDir: string, ids: readonly string[], time: number): void {
  if (ids.length === 0) return;
  const path = join(stateDir, NAME);
  ifPossible(() => {
    mkdirSync(stateDir, { recursive: true });
    append(path, ids.map((id) => lineOf(id, { count: 1, last: time })).join(""));
    if (statSync(path).size > MOST_BYTES) sumUp(path);
  });
}

/** Leaves one line for each entry. If those still fill half the room, the entries given longest ago are dropped. */
function sumUp(path: string): void {
  // Only one process can take the file away, and the others go on appending to a new one.
  const taken = `${path}.${randomHex(8)}.tmp`;
  renameSync(path, taken);
  try {
    let room = MOST_BYTES / 2;
    const lines = [...totalsIn(taken)].sort(([, a], [, b]) => b.last - a.last).map((total) => lineOf(...total));
    const kept = lines.filter((line) => {
      room -= Buffer.byteLength(line);
      return room >= 0;
    });
    append(path, kept.join(""));
  } finally {
    rmSync(taken, { force: true });
  }
}

function totalsIn(path: string): Map<string, Given> {
  const totals = new Map<string, Given>();
  for (const [, id = "", time, times] of (ifPossible(() => readFileSync(path, "utf8")) ?? "").matchAll(LINE)) {
    const { count = 0, last = 0 } = totals.get(id) ?? {};
    totals.set(id, { count: count + Number(times), last: Math.max(last, Number(time)) });
  }
  return totals;
}

function lineOf(id: string, { count, last }: Given): string {
  return `${id.replaceAll(/[\t\n]/g, " ")}\t${Math.round(last)}\t${count}\n`;
}

function append(path: string, text: string): void {
  appendFileSync(path, text, { mode: 0o600 });
}
