import { dirname, isAbsolute, join } from "node:path";
import { configPathsIn } from "../../config/load.js";
import type { Memory } from "../../search/memory.js";
import type { Reading } from "../../sources/reading/reading.js";
import { changedAt } from "../../store/probes.js";
import type { Remindable } from "./triggers.js";

// Memory cannot change unless one of a few files and folders does. A shell can compare their times without a program.

/** A path, after `+` if it existed and `-` if it did not. */
export type Watched = `${"+" | "-"}${string}`;

const MOST_SOURCES = 200;
/** Where a config may yet be created. */
const CONFIG_FILES = [".memnyxrc", ".memnyxrc.json", ".memnyxrc.yaml", ".memnyxrc.yml", ".config", "package.json"];

export function watchedFor(reading: Reading, memory: Memory, remindables: readonly Remindable[]): Watched[] {
  const { scope, worktrees, refs, records, history } = reading;
  const { stateDir, here, layout, store } = scope;
  const under = (folder: string, names: readonly string[]) => names.map((name) => join(folder, name));
  // Each write of a session, in any worktree, renames a file into the journal.
  const paths = under(stateDir, ["journal", "journal-closed", "private", "forgotten.json"]);
  paths.push(...history.refFiles(refs));
  paths.push(
    ...under(here.root, [...CONFIG_FILES, ...configPathsIn(here.root)]),
    ...under(store.rootOf(here), [layout.durable, ...layout.folders]),
  );
  // An editor, and an agent in a sandbox, write a session's file and not the journal.
  const live = [...records, ...memory.sessions.filter(({ state }) => state === "open")];
  for (const { worktree } of worktrees) {
    const own = live.filter(({ branch }) => !worktree.branch || branch === worktree.branch);
    paths.push(...under(store.rootOf(worktree), [layout.dir, ...own.map(({ id }) => layout.session(id))]));
  }
  const sources = new Set<string>();
  for (const { entry } of remindables) {
    const { format, reach, root, path } = entry.origin;
    if (format === "foreign" && reach !== "history") sources.add(isAbsolute(path) ? path : join(root, path));
  }
  const folders = [...new Set([...sources].map(dirname))].filter((folder) => folder !== here.root);
  paths.push(...[...folders, ...sources].slice(0, MOST_SOURCES));

  const soon = Date.now() + 1000;
  return [...new Set(paths)].flatMap((path): Watched[] => {
    const time = changedAt(path);
    // A file that is dated in the future would always look new.
    return /\p{Cc}/u.test(path) || (time ?? 0) > soon ? [] : [`${time === undefined ? "-" : "+"}${path}`];
  });
}

/** hooks/agent-tool asks the same. */
export function isUnchangedSince(watched: readonly Watched[], time: number): boolean {
  return watched.every((line) => {
    const changed = changedAt(line.slice(1));
    return line.startsWith("-") ? changed === undefined : changed !== undefined && changed < time;
  });
}
