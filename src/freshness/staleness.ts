import { lstatSync } from "node:fs";
import { posix, resolve } from "node:path";
import type { Env } from "../env.js";
import { cloneAround } from "../git/clone-files.js";
import { ignoredAmong } from "../git/ignored.js";
import { fields, gitIn } from "../git/run.js";
import { daysSince, isOld } from "../model/entry/decay.js";
import { endingsOf, foldersAround } from "../search/path-match.js";
import type { MemoryEntry } from "../search/source-contents.js";

/** For those of the entries that may no longer hold, by id: the reason to doubt them. */
export function doubtsAbout(env: Env, entries: readonly MemoryEntry[]): Map<string, string> {
  const now = env.now().getTime();
  const doubts = new Map<string, string>();
  for (const entry of entries) {
    if (isOld(entry, now)) doubts.set(entry.id, `${Math.floor(daysSince(entry.time ?? now, now))} days old`);
  }
  // The files that another branch's entry cites may be on that branch alone.
  const ofThisTree = entries.filter(({ origin }) => !["unmerged", "ahead", "hosted"].includes(origin.reach));
  for (const root of new Set(ofThisTree.map(({ origin }) => origin.root))) {
    const citing = ofThisTree.filter(({ origin }) => origin.root === root);
    const cited = citing.flatMap(({ id, paths, origin }) => paths.map((name) => ({ name, from: origin.path, id })));
    for (const { id, name } of gonePathsIn(env, root, cited).reverse()) doubts.set(id, `${name} is gone`);
  }
  return doubts;
}

/** Those of the cited paths that no longer exist. A link is relative to the file that it is `from`. */
export function gonePathsIn<T extends { name: string; from: string }>(
  env: Env,
  root: string,
  cited: readonly T[],
): T[] {
  const missing = cited.filter(
    ({ name, from }) =>
      !name.split("/").includes("..") && !exists(resolve(root, name)) && !exists(resolve(root, from, "..", name)),
  );
  const gone = goneAmong(
    env,
    root,
    missing.map(({ name }) => name),
  );
  return missing.filter(({ name }) => gone.has(name));
}

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** A path is not gone if it is the ending of a tracked one, or if git ignores it, as it does what a build makes. */
function goneAmong(env: Env, root: string, missing: readonly string[]): Set<string> {
  const gone = new Set(missing);
  if (gone.size === 0 || !cloneAround(root)) return gone;
  const git = gitIn(root, env.variables);
  const names = new Set([...gone].map((path) => posix.basename(path)));
  for (const file of fields(git.ask(["ls-files", "-z"]), "\0")) {
    if (!file.split("/").some((part) => names.has(part))) continue;
    for (const ending of endingsOf(file)) {
      gone.delete(ending);
      for (const folder of foldersAround(ending)) gone.delete(`${folder}/`);
    }
  }
  for (const path of ignoredAmong(git, [...gone])) gone.delete(path);
  return gone;
}
