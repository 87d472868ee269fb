import { existsSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { BUILD, PACKAGE_ROOT } from "../build-info.js";
import { HOOK_NAMES } from "../delivery/wiring/hook-files.js";
import type { RepositoryScope } from "../project/scope.js";
import { isFolder, readText } from "../store/files.js";
import { writeAtomically } from "../store/writes.js";
import { cloneCommand } from "./ci/clone-command.js";
import { callShim, RUNTIME_HOOKS } from "./hooks/scripts.js";
import { type SetupChange, setConfig, setFile } from "./plan/changes.js";
import { restoreConfig } from "./plan/ledger.js";
import { runtimeFiles } from "./plan/package-files.js";
import { finding, RUN_INIT, type SetupStep } from "./plan/step.js";

const ALIAS_KEY = "alias.memnyx";
const ALIAS = `!sh "${RUNTIME_HOOKS}/run"`;

function reinstallHint(scope: RepositoryScope): string {
  const command = cloneCommand(scope);
  return command ? `Run \`${command}\`.` : "Run `init --clone` with a memnyx that is installed outside this clone.";
}

function runtimeDir({ stateDir }: RepositoryScope): string {
  return join(stateDir, "runtime");
}

function isRunningFrom(folder: string): boolean {
  return isFolder(folder) && realpathSync(folder) === realpathSync(PACKAGE_ROOT);
}

/** What the copy must hold: the build that it is of, then each file with its size. */
function manifestOf(root: string): string {
  return [BUILD, ...runtimeFiles(root).map((path) => `${statSync(join(root, path)).size} ${path}`)].join("\n");
}

function damagedFile(folder: string): string | undefined {
  const listed = readText(join(folder, "manifest"))?.split("\n").slice(1) ?? ["0 manifest"];
  const files = listed.map((line) => ({ size: Number.parseInt(line, 10), path: line.slice(line.indexOf(" ") + 1) }));
  return files.find(({ size, path }) => statSync(join(folder, path), { throwIfNoEntry: false })?.size !== size)?.path;
}

/** File by file, so that a hook that starts meanwhile finds a whole runtime. */
function copyRuntime(folder: string): void {
  const files = runtimeFiles();
  for (const path of files) writeAtomically(join(folder, path), readFileSync(join(PACKAGE_ROOT, path)));
  for (const path of runtimeFiles(folder)) if (!files.includes(path)) rmSync(join(folder, path));
  rmSync(join(folder, "dist", ".compiled"), { recursive: true, force: true });
  writeAtomically(join(folder, "manifest"), manifestOf(PACKAGE_ROOT));
}

/** The clone's own copy of memnyx, which hooks run, and the alias `git memnyx`. */
export const runtime: SetupStep = {
  area: "Command",
  install({ scope }) {
    const folder = runtimeDir(scope);
    const isCurrent =
      isRunningFrom(folder) ||
      (readText(join(folder, "manifest")) === manifestOf(PACKAGE_ROOT) && !damagedFile(folder));
    const copy: SetupChange[] = isCurrent
      ? []
      : [{ action: "install", path: folder, apply: () => copyRuntime(folder) }];
    return {
      changes: [
        ...copy,
        ...setFile(join(folder, "node-path"), `${process.execPath}\n`),
        ...HOOK_NAMES.flatMap((hook) => setFile(join(folder, "sourced", hook), `${callShim(hook).join("\n")}\n`)),
        ...setConfig(scope, ALIAS_KEY, [ALIAS]),
      ],
      summary: "`git memnyx` works in every worktree of this clone",
    };
  },

  uninstall(scope) {
    const folder = runtimeDir(scope);

    const removal: SetupChange[] = existsSync(folder) ? [{ action: "remove", path: folder }] : [];
    return { changes: [...restoreConfig(scope, ALIAS_KEY, ALIAS), ...removal] };
  },

  examine(scope) {
    const folder = runtimeDir(scope);
    if (!isFolder(folder)) {
      return [
        finding(
          "runtime-missing",
          "error",
          "This clone has no copy of the runtime, so no hook runs.",
          reinstallHint(scope),
        ),
      ];
    }
    const damaged = damagedFile(folder);
    if (damaged)
      return [
        finding("runtime-damaged", "error", `The runtime's ${damaged} is missing or damaged.`, reinstallHint(scope)),
      ];
    const installed = readText(join(folder, "manifest"))?.split("\n")[0];
    const outdated = `Hooks run memnyx ${installed}, and this is ${BUILD}.`;
    return [
      ...(installed === BUILD ? [] : [finding("runtime-differs", "warning", outdated, RUN_INIT)]),
      ...setConfig(scope, ALIAS_KEY, [ALIAS]).map(() =>
        finding("alias-missing", "warning", "`git memnyx` is not set up in this clone.", RUN_INIT),
      ),
    ];
  },
};
