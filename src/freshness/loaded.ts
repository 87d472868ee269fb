import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../errors.js";
import { listFolder, readJson } from "../store/files.js";
import { writeIfPossible } from "../store/writes.js";
import { shortHash } from "../text/hash.js";
import type { LoadedEntries } from "./fingerprint.js";

// An agent's hook asks for the brief before any session exists. What it showed waits here, by the agent's own
// session id, for finalize. It holds ids and hashes, and no text.

const KEPT_MS = 30 * 86_400_000;

function loadedFile(cacheDir: string, caller: string): string {
  return join(cacheDir, "loaded", shortHash(caller, 20));
}

export function readLoaded(cacheDir: string, caller: string): LoadedEntries {
  const pairs = Object.entries(readJson<object | null>(loadedFile(cacheDir, caller)) ?? {});
  return Object.fromEntries(pairs.filter(([, hash]) => typeof hash === "string" && hash.length > 1));
}

/** The first sight of an entry stands: work may have been built on it. */
export function addLoaded(cacheDir: string, caller: string, loaded: LoadedEntries): void {
  const earlier = readLoaded(cacheDir, caller);
  if (Object.keys(loaded).every((id) => id in earlier)) return;
  writeIfPossible(loadedFile(cacheDir, caller), JSON.stringify({ ...loaded, ...earlier }));
  if (Object.keys(earlier).length === 0) removeWhere(cacheDir, (file) => statSync(file).mtimeMs < Date.now() - KEPT_MS);
}

export function clearLoaded(cacheDir: string, callers: readonly string[]): void {
  const files = callers.map((caller) => loadedFile(cacheDir, caller));
  removeWhere(cacheDir, (file) => files.includes(file));
}

function removeWhere(cacheDir: string, isSpent: (file: string) => boolean): void {
  try {
    const files = listFolder(join(cacheDir, "loaded")).map((name) => join(cacheDir, "loaded", name));
    for (const file of files.filter(isSpent)) rmSync(file, { force: true });
  } catch (error) {
    // Another process was quicker, or .git is read-only.
    if (!systemCode(error)) throw error;
  }
}
