import { mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { folderSessionPath } from "../model/layout.js";
import type { State } from "../model/session/marker.js";
import { memoryFile, type Scope } from "../project/scope.js";

/**
 * In a folder, a session's place shows its state: this moves its file to `sessions/active/` or `sessions/`. In a
 * repository it stays where it is. Gives its path. Hold the project's lock.
 */
export function shelve(scope: Scope, id: string, state: State): string {
  const { layout, dryRun } = scope;
  if (!layout.inFolder) return layout.session(id);
  const path = folderSessionPath(id, state === "open");
  const [from, to] = [memoryFile(scope, layout.session(id)), memoryFile(scope, path)];
  if (from !== to && !dryRun) {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
  }
  return path;
}
