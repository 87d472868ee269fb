import picomatch from "picomatch";
import type { Code } from "../freshness/code/code.js";
import { pathsCitedByEach } from "../freshness/following/paths.js";
import { codeHistoryOf } from "../project/history/code-history.js";
import type { Scope } from "../project/scope.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import { foldersAround } from "../search/path-match.js";
import { tally } from "../text/groups.js";
import { onceEach } from "../text/once.js";
import type { FolderShare } from "./data.js";

// A folder is written with its slash here, and the top of the work tree is the empty string.

const MOST_COMMITS = 1000;
/** A folder with a greater share of the entries, or of the commits, is shown as its subfolders. */
const LARGEST_SHARE = 1 / 3;

export interface Folders {
  shares: FolderShare[];
  commits: number;
  /** For each of the entries, the names of the shares that it counts for. */
  ofEntries: string[][];
}

/** Which folders the entries are about, and which the latest commits change. Folders that are gone are left out. */
export function foldersOf(scope: Scope, code: Code, entries: readonly MemoryEntry[]): Folders {
  const exists = onceEach((folder) => folder === "" || code.has(folder));
  const existing = (folders: string[]) => [...new Set(folders)].filter(exists);
  const cited = citedFolders(code, entries, scope.here.root).map(existing);
  const changed = codeHistoryOf(scope)
    .latestChanges(MOST_COMMITS)
    .map((paths) => existing(paths.map(folderAround)));

  const opened = new Set([...crowdedAmong(cited), ...crowdedAmong(changed)]);
  const nameOf = onceEach((folder) => withParents(folder).find((one) => !opened.has(one)) ?? `${folder}*`);
  const named = (folders: string[]) => [...new Set(folders.map(nameOf))];
  const ofEntries = cited.map(named);
  const [entryCounts, commitCounts] = [tally(ofEntries.flat()), tally(changed.flatMap(named))];
  const shares = [...new Set([...entryCounts.keys(), ...commitCounts.keys()])].sort().map((name) => ({
    name,
    entries: entryCounts.get(name) ?? 0,
    commits: commitCounts.get(name) ?? 0,
  }));
  return { shares, commits: changed.length, ofEntries };
}

/** The folders with too great a share, of those that have a subfolder to show. */
function crowdedAmong(lists: readonly string[][]): string[] {
  const counts = tally(lists.flatMap((folders) => [...new Set(folders.flatMap(withParents))]));
  const parents = new Set([...counts.keys()].flatMap((folder) => withParents(folder).slice(0, -1)));
  const total = lists.filter(({ length }) => length > 0).length;
  return [...parents].filter((folder) => (counts.get(folder) ?? 0) > total * LARGEST_SHARE);
}

function citedFolders(code: Code, entries: readonly MemoryEntry[], root: string): string[][] {
  const cited = pathsCitedByEach(
    code,
    entries.filter(({ origin }) => origin.root === root),
  );
  const folderOf = onceEach((path) => folderAt(code, path));
  return entries.map((entry) => [
    // A file's bare name that is nowhere, or in several places, says nothing of its folder.
    ...(cited.get(entry) ?? []).flatMap(({ ref, at }) => (at || ref.includes("/") ? folderOf(at ?? ref) : [])),
    ...(entry.globs ?? []).flatMap((glob) => picomatch.scan(glob).base || []).map((base) => folderOf(base)),
  ]);
}

/** The path itself if it is a folder, else the one that it is in. */
function folderAt(code: Code, path: string): string {
  const asFolder = path.replace(/\/?$/, "/");
  return code.has(asFolder) ? asFolder : folderAround(path);
}

function folderAround(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Outermost first, and without the top. */
function withParents(folder: string): string[] {
  return foldersAround(folder).map((one) => `${one}/`);
}
