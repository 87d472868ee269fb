import { isWithin, literal } from "../git/pathspecs.js";
import { fields } from "../git/run.js";
import { FIND_RENAMES, parseRenames } from "../git/trees.js";
import { lastPart, splitPlace } from "../model/entry/citations.js";
import type { PathHistory } from "../project/history/path-history.js";
import type { MemoryEntry } from "../search/catalog/source-contents.js";
import type { Memory } from "../search/memory.js";
import { groupBy } from "../text/groups.js";
import type { Code } from "./code/code.js";
import { MOST_RENAMES_IN_A_ROW } from "./code/renames.js";
import { seemsToDefine } from "./following/symbols.js";
import type { Judge } from "./verdicts.js";

const MOST_FILES_READ = 200;

/** The entries whose cited code has moved into these files or folders. */
export async function entriesMovedTo(judge: Judge, memory: Memory, targets: readonly string[]): Promise<MemoryEntry[]> {
  const isTarget = (path: string) => targets.some((target) => isWithin(path, target));
  const moved = [];
  for (const entry of memory.citing(await refsThatMayBeIn(judge.code, memory.citedRefs(), targets))) {
    if ((await judge.follow(entry)).some(({ now }) => now && isTarget(splitPlace(now)[0]))) moved.push(entry);
  }
  return moved;
}

/** Those of the citations that are not where they are cited, and may be in these files or folders. */
export async function refsThatMayBeIn(
  code: Code & { history?: PathHistory | undefined },
  refs: readonly string[],
  targets: readonly string[],
): Promise<string[]> {
  const missing = refs.filter((ref) => !ref.includes("#") && !code.has(ref));
  const former = missing.length > 0 && code.history?.cut.size === 0 ? formerNames(code.history, targets) : undefined;
  const found = missing.filter((ref) => !former || former.some((path) => isWithin(path, ref)));

  const symbols = groupBy(
    refs.filter((ref) => ref.includes("#")),
    (ref) => lastPart(ref.slice(ref.lastIndexOf("#") + 1)),
  );
  const inFolder = (folder: string) => code.trackedFiles().filter((path) => path.startsWith(folder));
  const files = symbols.size > 0 ? targets.flatMap((path) => (path.endsWith("/") ? inFolder(path) : path)) : [];
  for (const path of files.slice(0, MOST_FILES_READ)) {
    const file = await code.read(path);
    for (const name of new Set(file?.text.match(/[\w$]+/g))) {
      // What is cited in this very file has not moved here.
      const others = symbols.get(name)?.filter((ref) => !ref.startsWith(`${path}#`)) ?? [];
      if (!file || others.length === 0 || !seemsToDefine(file, name)) continue;
      for (const ref of others) {
        const cited = await code.read(ref.slice(0, ref.lastIndexOf("#")));
        if (!cited || !seemsToDefine(cited, name)) found.push(ref);
      }
    }
  }
  return found;
}

/** The names that these files, and the files in these folders, have had. A deleted file may be renamed and not committed. */
function formerNames(history: PathHistory, targets: readonly string[]): string[] {
  const { git, head } = history;
  const sourcesOf = (paths: readonly string[]) => {
    const options = ["--format=", "--full-diff", ...FIND_RENAMES, "--no-notes", "--no-relative"];
    const log = git.ask(["log", ...options, head, "--", ...paths.slice(0, MOST_FILES_READ).map(literal)]);
    return parseRenames(log).flatMap(([from, to]) => (paths.some((path) => isWithin(to, path)) ? from : []));
  };
  const ask = (paths: readonly string[]) =>
    paths.length === 1 ? history.about(paths[0] ?? "", "former names", () => sourcesOf(paths)) : sourcesOf(paths);
  const uncommitted = fields(git.ask(["diff-index", "--name-only", "-z", "--diff-filter=D", head, "--"]), "\0");
  const names = new Set(uncommitted);
  let latest = [...targets, ...uncommitted];
  for (let step = 0; latest.length > 0 && step < MOST_RENAMES_IN_A_ROW; step++) {
    latest = [...new Set(ask(latest))].filter((name) => !names.has(name));
    for (const name of latest) names.add(name);
  }
  return [...names];
}
