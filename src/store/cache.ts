import { closeSync, fstatSync, openSync, read, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "../build-info.js";
import { onceEach } from "../text/once.js";
import type { Apply } from "./dry-run.js";
import { listFolder, readJson } from "./files.js";
import { changedAt } from "./probes.js";
import { ifPossible, writeAtomically } from "./writes.js";

const NEWLINE = 0x0a;
const TAB = 0x09;

/**
 * The files of a scope that can be worked out again. One that is missing or damaged, or that another build wrote,
 * reads as undefined. Where the folder cannot be written to, the next command is only slower.
 */
export class Cache {
  readonly #folder: string;
  readonly #apply: Apply;
  readonly #readAhead = new Map<string, Buffer>();

  constructor(stateDir: string, apply: Apply) {
    this.#folder = join(stateDir, "cache");
    this.#apply = apply;
  }

  /** `key` names what the value was worked out from. */
  readValue<T>(name: string, key = ""): T | undefined {
    const stored = readJson<{ key?: string; value: T } | null>(join(this.#folder, name));
    return stored?.key === `${BUILD} ${key}` ? stored.value : undefined;
  }

  writeValue(name: string, value: unknown, key = ""): void {
    this.#write(name, JSON.stringify({ key: `${BUILD} ${key}`, value }));
  }

  /** Such a file has one line with the build, a checksum and the length of each part, and then the parts. */
  readParts(name: string): Buffer[] | undefined {
    const bytes = this.#readAhead.get(name) ?? ifPossible(() => readFileSync(join(this.#folder, name)));
    this.#readAhead.delete(name);
    if (!bytes) return undefined;
    let end = bytes.indexOf(NEWLINE) + 1;
    const header = bytes.toString("latin1", 0, Math.min(end, 1000));
    const [, , ...lengths] = header.split(" ");
    const parts = lengths.map((length) => {
      const start = end + paddingAt(end);
      end = start + Number(length);
      return bytes.subarray(start, end);
    });
    return header === headerOf(parts) ? parts : undefined;
  }

  /** Has another thread read a file that never changes, so that the next `readParts` need not wait for it. */
  readAhead(name: string): Promise<void> {
    const descriptor = ifPossible(() => openSync(join(this.#folder, name), "r"));
    if (descriptor === undefined) return Promise.resolve();
    const bytes = Buffer.allocUnsafeSlow(fstatSync(descriptor).size);
    return new Promise((resolve) => {
      read(descriptor, bytes, 0, bytes.length, 0, (error, length) => {
        closeSync(descriptor);
        if (!error && length === bytes.length) this.#readAhead.set(name, bytes);
        resolve();
      });
    });
  }

  writeParts(name: string, parts: readonly Buffer[]): void {
    const runs: Buffer[] = [Buffer.from(headerOf(parts))];
    let end = runs[0]?.length ?? 0;
    for (const part of parts) {
      runs.push(Buffer.alloc(paddingAt(end)), part);
      end += paddingAt(end) + part.length;
    }
    this.#write(name, Buffer.concat(runs));
  }

  /** The names in a subfolder, the oldest first. */
  list(subfolder: string): string[] {
    const folder = join(this.#folder, subfolder);
    const writtenAt = onceEach((name) => changedAt(join(folder, name)) ?? 0);
    return (ifPossible(() => listFolder(folder)) ?? []).sort((a, b) => writtenAt(a) - writtenAt(b));
  }

  /** For a file that is read in another way, and that goes when the caches do. */
  pathOf(name: string): string {
    return join(this.#folder, name);
  }

  remove(name = ""): void {
    this.#apply(() => ifPossible(() => rmSync(join(this.#folder, name), { recursive: true, force: true })));
  }

  /** Removes all but the newest files of a subfolder. */
  keepNewest(subfolder: string, kept: number): void {
    if (listFolder(join(this.#folder, subfolder)).length <= kept) return;
    for (const name of this.list(subfolder).slice(0, -kept)) this.remove(`${subfolder}/${name}`);
  }

  #write(name: string, content: string | Buffer): void {
    this.#readAhead.delete(name);
    // It may repeat private entries, so it is as closed to other users as their files are.
    this.#apply(() => ifPossible(() => writeAtomically(join(this.#folder, name), content, { mode: 0o600 })));
  }
}

/** A part begins at a multiple of eight, so that it can be read as numbers where it is. */
function paddingAt(offset: number): number {
  return (8 - (offset % 8)) % 8;
}

function headerOf(parts: readonly Buffer[]): string {
  // Loaded on first use, because a hook reads only values.
  const { crc32 } = process.getBuiltinModule("node:zlib");
  // zlib takes an empty part for the start of a new sum.
  const sum = parts.reduce((before, part) => (part.length > 0 ? crc32(part, before) : before), 0);
  return `${BUILD} ${sum} ${parts.map(({ length }) => length).join(" ")}\n`;
}

/** Other worktrees hold other versions of the same files. They get as much room as ours take, and this much more. */
const SPARE_BYTES = 512 * 1024;

/** Many results in one cache file, each under a key that names its input. A result is decoded only when asked for. */
export class CacheTable<T> {
  readonly #cache: Cache | undefined;
  readonly #name: string;
  readonly #lines = new Map<string, Buffer>();
  readonly #used = new Map<string, T>();
  #changed = false;

  /** Without a cache, nothing outlasts the process. */
  constructor(cache: Cache | undefined, name: string) {
    this.#cache = cache;
    this.#name = name;
    const body = cache?.readParts(name)?.[0] ?? Buffer.alloc(0);
    for (let start = 0; start < body.length; ) {
      const end = body.indexOf(NEWLINE, start) + 1 || body.length;
      this.#lines.set(body.toString("utf8", start, body.indexOf(TAB, start)), body.subarray(start, end));
      start = end;
    }
  }

  /** A key holds no tab and no newline. */
  get(key: string): T | undefined {
    const line = this.#used.has(key) ? undefined : this.#lines.get(key);
    if (line) this.#used.set(key, JSON.parse(line.toString("utf8", line.indexOf(TAB) + 1)) as T);
    return this.#used.get(key);
  }

  set(key: string, value: T): void {
    this.#used.set(key, value);
    this.#lines.set(key, Buffer.from(`${key}\t${JSON.stringify(value)}\n`));
    this.#changed = true;
  }

  save(): void {
    if (!this.#changed || !this.#cache) return;
    const kept = [...this.#used.keys()].flatMap((key) => this.#lines.get(key) ?? []);
    let spare = kept.reduce((bytes, line) => bytes + line.length, SPARE_BYTES);
    for (const [key, line] of this.#lines) {
      if (this.#used.has(key) || line.length > spare) continue;
      spare -= line.length;
      kept.push(line);
    }
    this.#cache.writeParts(this.#name, [Buffer.concat(kept)]);
    this.#changed = false;
  }
}
