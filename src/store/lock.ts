import { readlinkSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../env.js";
import { MemnyxError, systemCode } from "../errors.js";
import { listFolder } from "./files.js";
import { deleteFile, retryWhileInUse } from "./retry.js";
import { ifPossible, makeFolder } from "./writes.js";

declare const HELD: unique symbol;

/** Proof that the caller holds a lock. Only `withLock` hands one out. */
export interface Lock {
  readonly [HELD]: true;
}

const WAIT_MS = 60_000;
// A holder in another container cannot be asked whether it lives, and a process id may have been reused.
const FOREIGN_EXPIRY_MS = 20_000;
const EXPIRY_MS = 300_000;

/**
 * Runs `work` while holding the lock at `path`. Not re-entrant.
 *
 * The lock is a folder with one file, named for its holder, and it is taken by renaming such a folder into place,
 * which fails unless the place is free or empty. A dead holder is evicted by deleting the file with its name, so two
 * waiters that both evict it cannot remove each other's lock.
 */
export async function withLock<T>(path: string, work: (lock: Lock) => T | Promise<T>, waitMs = WAIT_MS): Promise<T> {
  const holder = `${process.pid}.${randomHex(8)}.${machine()}`;
  const deadline = Date.now() + waitMs;
  while (!take(path, holder)) {
    const dead = listFolder(path).filter((name) => isDead(path, name));
    for (const name of dead) deleteFile(join(path, name));
    if (Date.now() > deadline) {
      const hint = `Run the command again. If no memnyx is running, delete ${path}.`;
      throw new MemnyxError("busy", "Another memnyx command is still writing.", hint);
    }
    if (dead.length === 0) await new Promise((resume) => setTimeout(resume, 5 + Math.random() * 20));
  }
  try {
    return await work({} as Lock);
  } finally {
    deleteFile(join(path, holder));
    removeIfEmpty(path);
  }
}

function take(path: string, holder: string): boolean {
  if (listFolder(path).length > 0) return false;
  const candidate = `${path}.${holder}`;
  try {
    makeFolder(candidate);
    writeFileSync(join(candidate, holder), "");
    const isTaken = retryWhileInUse(() => {
      // Windows gives the same error for a place that is taken as for one that is in use.
      if (listFolder(path).length > 0) return false;
      // It does not rename over an empty folder either.
      if (process.platform === "win32") removeIfEmpty(path);
      renameSync(candidate, path);
      return true;
    });
    if (!isTaken) rmSync(candidate, { recursive: true, force: true });
    return isTaken;
  } catch (error) {
    if (listFolder(candidate).length > 0 || !["EROFS", "EACCES"].includes(systemCode(error) ?? "")) {
      rmSync(candidate, { recursive: true, force: true });
    }
    if (["ENOTEMPTY", "EEXIST"].includes(systemCode(error) ?? "") || listFolder(path).length > 0) return false;
    throw error;
  }
}

/** The next holder may be in it already. */
function removeIfEmpty(path: string): void {
  ifPossible(() => rmdirSync(path));
}

function isDead(path: string, holder: string): boolean {
  const takenAt = statSync(join(path, holder), { throwIfNoEntry: false })?.mtimeMs;
  if (takenAt === undefined) return false;
  const age = Date.now() - takenAt;
  if (!holder.endsWith(`.${machine()}`)) return age > FOREIGN_EXPIRY_MS;
  try {
    process.kill(Number.parseInt(holder, 10), 0);
  } catch (error) {
    if (systemCode(error) === "ESRCH") return true;
  }
  return age > EXPIRY_MS;
}

/** Names the space in which process ids mean the same as ours. */
function machine(): string {
  // Only Linux has process namespaces.
  const namespace = ifPossible(() => readlinkSync("/proc/self/ns/pid")) ?? "";
  return `${process.getBuiltinModule("node:os").hostname()}${namespace}`.replaceAll(/\W/g, "").slice(-60);
}
