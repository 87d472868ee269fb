import { dirname, join } from "node:path";
import type { RepositoryScope } from "../../project/scope.js";
import { isFolder, listFolder, readJson, readText } from "../../store/files.js";
import { writeAtomically } from "../../store/writes.js";
import { localConfig, type SetupChange, setConfig } from "./changes.js";

/** What `init` found before it changed things, so that `uninstall` can put back the very bytes. */
export interface Ledger {
  /** By absolute path. `after` is null once someone else has edited the file between two runs of `init`. */
  files: Record<string, { before: string | null; after: string | null }>;
  config: Record<string, string[]>;
  /** Folders that were there, and empty. Removing our files prunes the folders that this empties. */
  emptyFolders: string[];
}

function ledgerPath({ stateDir }: RepositoryScope): string {
  return join(stateDir, "setup.json");
}

export function readLedger(scope: RepositoryScope): Ledger {
  return { files: {}, config: {}, emptyFolders: [], ...readJson<Ledger>(ledgerPath(scope)) };
}

/** Call it before the changes are applied. */
export function recordChanges(scope: RepositoryScope, changes: readonly SetupChange[]): void {
  const ledger = readLedger(scope);
  const moved = new Set(changes.flatMap((change) => (change.action === "move" ? [change.path] : [])));
  for (const change of changes) {
    if (change.action === "configure") ledger.config[change.key] ??= localConfig(scope, change.key);
    if (change.action !== "write" || moved.has(change.path)) continue;
    const folder = nearestFolder(change.path);
    if (listFolder(folder).length === 0 && !ledger.emptyFolders.includes(folder)) ledger.emptyFolders.push(folder);
    const current = readText(change.path) ?? null;
    const known = ledger.files[change.path] ?? { before: current, after: current };
    ledger.files[change.path] = { before: known.before, after: known.after === current ? change.text : null };
  }
  writeAtomically(ledgerPath(scope), JSON.stringify(ledger));
}

function nearestFolder(path: string): string {
  return isFolder(dirname(path)) ? dirname(path) : nearestFolder(dirname(path));
}

/** In place of taking our part out of a file that is still as `init` left it, restores what was there. */
export function restoreIfUnedited({ files }: Ledger, change: SetupChange): SetupChange {
  if (change.action !== "write" && change.action !== "remove") return change;
  const { path } = change;
  const known = files[path];
  // A file that had our part before this clone's `init` was set up by a teammate, and its old bytes would keep that.
  if (!known || known.before?.includes("memnyx") || known.after !== readText(path)) return change;
  return known.before === null ? { action: "remove", path } : { action: "write", path, text: known.before };
}

/** Gives a key of git's config the values that it had before `init`, without the one that `init` sets. */
export function restoreConfig(scope: RepositoryScope, key: string, ours: string): SetupChange[] {
  return setConfig(scope, key, readLedger(scope).config[key]?.filter((value) => value !== ours) ?? []);
}
