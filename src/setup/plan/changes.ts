import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { fields } from "../../git/run.js";
import { ignoredAmong } from "../../git/work-tree.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText, statIfPresent } from "../../store/files.js";
import { displayPath, isInside } from "../../store/paths.js";
import { ifPossible, removeFile, writeAtomically } from "../../store/writes.js";

/** Paths are absolute. */
export type SetupChange =
  | { action: "write"; path: string; text: string; executable?: boolean }
  | { action: "remove"; path: string }
  | { action: "move"; path: string; to: string }
  /** `values` replace all that the clone's own config has for the key. */
  | { action: "configure"; key: string; values: string[] }
  /** For what is more than one file, such as a copy of the runtime. */
  | { action: "install"; path: string; apply(): void };

/** A change as it is reported. */
export interface ChangeReport {
  action: SetupChange["action"] | "unset";
  /** A path, relative to the work tree where it is inside it, or a key of git's config. */
  target: string;
  /** It is in the work tree and git does not ignore it, so it is for the user to commit. */
  toCommit: boolean;
}

/** Gives a file this text, or removes it when there is none. Nothing, when it is so already. */
export function setFile(path: string, text: string | undefined): SetupChange[] {
  if (readText(path) === text) return [];
  return [text === undefined ? { action: "remove", path } : { action: "write", path, text, executable: false }];
}

export function localConfig({ repository }: RepositoryScope, key: string): string[] {
  return fields(repository.git.ask(["config", "--local", "-z", "--get-all", key]), "\0");
}

/** Gives a key of the clone's git config these values; none unsets it. Nothing, when it is so already. */
export function setConfig(scope: RepositoryScope, key: string, values: string[]): SetupChange[] {
  return localConfig(scope, key).join("\0") === values.join("\0") ? [] : [{ action: "configure", key, values }];
}

/** If a change fails, a file that was moved aside for one that was not written is put back. */
export function carryOutAll(scope: RepositoryScope, changes: readonly SetupChange[]): void {
  try {
    for (const change of changes) carryOut(scope, change);
  } catch (error) {
    for (const change of changes) {
      if (change.action === "move" && !statIfPresent(change.path)) ifPossible(() => renameSync(change.to, change.path));
    }
    throw error;
  }
}

export function carryOut(scope: RepositoryScope, change: SetupChange): void {
  const { git, root } = scope.repository;
  switch (change.action) {
    case "write":
      writeAtomically(change.path, change.text, change.executable ? { mode: 0o755 } : {});
      return;
    case "remove":
      rmSync(change.path, { recursive: true, force: true });
      if (isInWorkTree(scope, change.path)) removeFile(change.path, root);
      return;
    case "move":
      mkdirSync(dirname(change.to), { recursive: true });
      renameSync(change.path, change.to);
      return;
    case "configure": {
      const [first, ...more] = change.values;
      const replace = first === undefined ? ["--unset-all", change.key] : ["--replace-all", change.key, first];
      git.run(["config", "--local", ...replace]);
      for (const value of more) git.run(["config", "--local", "--add", change.key, value]);
      return;
    }
    case "install":
      change.apply();
  }
}

export function reportChanges(scope: RepositoryScope, changes: readonly SetupChange[]): ChangeReport[] {
  const reports = changes.map((change): ChangeReport => {
    const { action } = change;
    if (action === "configure")
      return { action: change.values.length > 0 ? action : "unset", target: change.key, toCommit: false };
    const toCommit = action !== "install" && isInWorkTree(scope, change.path);
    return { action, target: displayPath(scope.here, change.path), toCommit };
  });
  const inWorkTree = reports.flatMap(({ target, toCommit }) => (toCommit ? target : []));
  const ignored = ignoredAmong(scope.repository.git, inWorkTree);
  return reports.map((report) => ({ ...report, toCommit: report.toCommit && !ignored.includes(report.target) }));
}

export function isInWorkTree({ repository: { root, commonDir } }: RepositoryScope, path: string): boolean {
  return isInside(root, path) && !isInside(commonDir, path);
}
