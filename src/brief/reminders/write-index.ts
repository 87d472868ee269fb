import { utimesSync } from "node:fs";
import { BUILD } from "../../build-info.js";
import { randomHex } from "../../env.js";
import { codeInWorkTree } from "../../freshness/code/work-tree.js";
import type { Scope } from "../../project/scope.js";
import { Memory } from "../../search/memory.js";
import { readCatalogs } from "../../sources/all.js";
import { beginReading } from "../../sources/reading/reading.js";
import { writeSnapshot } from "../../sources/snapshot.js";
import { displayPath, isInside } from "../../store/paths.js";
import { ifPossible, writeAtomically } from "../../store/writes.js";
import { addTo } from "../../text/groups.js";
import { contentsOfIndex } from "./large-memory.js";
import { shellLines, valuesOf } from "./shell-lines.js";
import {
  type ByteRange,
  INDEX_FOLDER,
  INDEX_MAGIC,
  type IndexFacts,
  indexPathOf,
  snapshotNameOf,
  TriggerIndex,
} from "./trigger-index.js";
import { asRemindables, type Trigger } from "./triggers.js";
import { watchedFor } from "./watched.js";

/** Two for each worktree. */
const FILES_KEPT = 50;
const NUMBER_WIDTH = 12;

/** Reads memory, and stores this worktree's index of it. Where that cannot be written, it lasts for this process. */
export async function writeIndex(scope: Scope): Promise<TriggerIndex> {
  const began = new Date();
  const { root } = scope.here;
  const reading = beginReading(scope);
  const catalogs = await readCatalogs(reading);
  const memory = new Memory(catalogs);
  const code = codeInWorkTree({ ...scope, root });
  const { entries: held, leftOut } = contentsOfIndex(memory, code);
  const remindables = asRemindables(held, memory, code, root);
  code.history?.save();

  const { file = true, failure = true } = scope.config.reminders ?? {};
  const isOn = (trigger: Trigger) => (trigger.startsWith("when:") ? failure : file || trigger.startsWith("id:"));
  const places = new Map<Trigger, ByteRange[]>();
  const loadedBy = new Map<string, ByteRange[]>();
  let offset = 0;
  const entries = remindables.map((one) => {
    const text = JSON.stringify(one);
    const length = Buffer.byteLength(text);
    const place: ByteRange = `${offset}:${length}`;
    offset += length;
    for (const trigger of one.triggers) if (isOn(trigger)) addTo(places, trigger, place);
    if (one.triggers.length > 1) for (const agent of one.entry.loadedBy ?? []) addTo(loadedBy, agent, place);
    return text;
  });

  const more = [...leftOut].filter(([trigger]) => isOn(trigger));
  const triggers = [...places.keys(), ...more.flatMap(([trigger]) => (places.has(trigger) ? [] : trigger))];
  const series = file ? memory.series : [];
  const watched = watchedFor(reading, memory, remindables);
  const others = reading.worktrees.map(({ worktree }) => worktree.root).filter((other) => other !== root);
  const nested = others.filter((other) => isInside(root, other)).map((other) => displayPath({ root }, other));
  const [globs, errorTexts] = [valuesOf(triggers, "glob"), valuesOf(triggers, "when")];
  const refs = { ...reading.refs, branches: [] };
  const facts: IndexFacts = { root, watched, refs, globs, errorTexts, series, loadedBy: Object.fromEntries(loadedBy) };
  const bytes = withHeader([
    `${shellLines({ triggers: triggers.filter((one) => file || !one.startsWith("id:")), series, watched, nested }).join("\n")}\n`,
    JSON.stringify(facts),
    `\n${[...places].map(([trigger, all]) => `${trigger}\t${all.join(" ")}\n`).join("")}`,
    `\n${more.map(([trigger, values]) => `${trigger}\t${values.join(" ")}\n`).join("")}`,
    entries.join(""),
  ]);

  const path = indexPathOf(scope);
  ifPossible(() => {
    // It may repeat private entries.
    writeAtomically(path, bytes, { mode: 0o600 });
    // What has changed since the reading began may be missing from it. An index of a part of memory is out of date at once.
    const upToDate = reading.files.isPartial ? new Date(0) : began;
    utimesSync(path, upToDate, upToDate);
  });
  const index = new TriggerIndex((start, length) => bytes.subarray(start, start + length), bytes.length);
  writeSnapshot(scope, { name: snapshotNameOf(scope), version: index.generation, size: memory.size }, catalogs);
  scope.cache.keepNewest(INDEX_FOLDER, FILES_KEPT);
  return index;
}

/** The first line says where each part ends. */
function withHeader(texts: readonly string[]): Buffer {
  const parts = texts.map((text) => Buffer.from(text));
  const title = `${INDEX_MAGIC} ${randomHex(12)}\t${BUILD}`;
  let end = title.length + parts.length * (NUMBER_WIDTH + 1) + 1;
  const ends = parts.map(({ length }) => {
    end += length;
    return `\t${String(end).padStart(NUMBER_WIDTH, "0")}`;
  });
  return Buffer.concat([Buffer.from(`${title}${ends.join("")}\n`), ...parts]);
}
