import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { HOOK_NAMES, isExecutable, readHook } from "../../delivery/wiring/hook-files.js";
import { type HookLocation, locateHooks, locateOwnHooks } from "../../delivery/wiring/location.js";
import { MemnyxError } from "../../errors.js";
import { withoutRepositoryVariables } from "../../git/run.js";
import { listWorktrees } from "../../git/worktrees.js";
import { plainText } from "../../markdown/lines.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isFolder, listFolder, readText } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { hasBlock, withoutBlock } from "../plan/blocks.js";
import { type SetupChange, setConfig, setFile } from "../plan/changes.js";
import { readLedger } from "../plan/ledger.js";
import type { InstallContext, SetupPlan } from "../plan/step.js";
import { keepLineEndings, removeFromFolder } from "./folder.js";
import { HUSKY, planManifest, removeFromManifest } from "./husky-manifest.js";
import { addToScript, runFormerHook, standInForLfs } from "./scripts.js";

/** The folder of husky's committed scripts, also in a clone that has not installed its packages yet. */
export function huskyFolder(scope: RepositoryScope, location: HookLocation): string | undefined {
  const usual = pathWithin(scope.repository.root, ".husky");
  return location.husky ?? (location.configured === undefined && isFolder(usual) ? usual : undefined);
}

/** Adds our lines to husky's scripts. With `--husky`, it first sets husky up. */
export function addToHusky({ scope, options }: InstallContext, location: HookLocation): SetupPlan {
  const folder = huskyFolder(scope, location) ?? pathWithin(scope.repository.root, ".husky");
  const takesOver = options.husky === true && !location.husky;
  const manifest = planManifest(scope, options.husky === true, options.from);
  const former = takesOver ? formerHooks(scope, location) : new Map<string, string[]>();
  const withOurLines = listFolder(folder).filter(
    (name) => !name.startsWith(".") && hasBlock(readHook(join(folder, name))),
  );
  const names = [...new Set([...HOOK_NAMES, ...former.keys(), ...withOurLines])];
  const scripts = names.flatMap((name) => {
    const path = pathWithin(folder, name);
    const text = plainText(readText(path) ?? "");
    // An earlier `init --husky` knew which hooks there were before husky. Its lines stay.
    return setFile(path, /memnyx_former|\/lfs\/objects/.test(text) ? text : addToScript(text, name, former.get(name)));
  });
  const own = locateOwnHooks(scope);
  const hooksPath = `${relative(scope.repository.root, folder)}/_`;
  const installation: SetupChange[] = takesOver
    ? [
        ...(own.owner === "clone" ? removeFromFolder(own.folder) : []),
        ...setConfig(scope, "core.hooksPath", [hooksPath]),
        { action: "install", path: join(folder, "_"), apply: () => runInstaller(scope) },
      ]
    : [];
  const changes = [...manifest.changes, ...scripts, ...keepLineEndings(folder, names), ...installation];
  return { changes, warnings: manifest.warnings };
}

/** For each hook that husky turns off, the lines that keep it running. */
function formerHooks(scope: RepositoryScope, { folder, configured }: HookLocation): Map<string, string[]> {
  const place =
    configured === undefined
      ? '"$(git rev-parse --git-common-dir)"/hooks'
      : '"$(git config --global --type=path core.hooksPath || :)"';
  const isTheirs = (name: string) => {
    const text = readHook(join(folder, name));
    const isOnlyOurs =
      text !== undefined &&
      hasBlock(text) &&
      withoutBlock(text).trim() === "#!/bin/sh" &&
      !text.includes("memnyx_next");
    return /^[a-z]+(-[a-z]+)+$/.test(name) && isExecutable(join(folder, name)) && !isOnlyOurs;
  };
  const usesLfs = isFolder(join(scope.repository.commonDir, "lfs", "objects"));
  return new Map([
    ...(usesLfs ? HOOK_NAMES.map((name) => [name, standInForLfs(name)] as const) : []),
    ...listFolder(folder)
      .filter(isTheirs)
      .map((name) => [name, runFormerHook(place, name)] as const),
  ]);
}

function runInstaller({ repository, env }: RepositoryScope): void {
  const variables = { ...withoutRepositoryVariables(env.variables), HUSKY: "1" };
  const { stdout, stderr } = spawnSync(process.execPath, [join(HUSKY, "bin.js")], {
    cwd: repository.root,
    env: variables,
    encoding: "utf8",
  });
  // husky reports a failure only in words.
  if (stdout || stderr)
    throw new MemnyxError("io", `husky could not be set up: ${stdout}${stderr}`, "Mend that, then run `init` again.");
}

/** Worktrees that were made before `init` lack husky's ignored folder, so no hook fires in them. */
export function supplyWorktrees(scope: RepositoryScope, generated: string): SetupChange[] {
  return listWorktrees(scope.repository)
    .slice(1)
    .flatMap((worktree): SetupChange[] => {
      const path = join(worktree.root, relative(scope.repository.root, generated));
      if (existsSync(path) || !isFolder(join(path, ".."))) return [];
      const apply = () => {
        if (isFolder(generated) && locateHooks(scope, worktree).folder === path)
          cpSync(generated, path, { recursive: true });
      };
      return [{ action: "install", path, apply }];
    });
}

/** husky itself goes only if our `init` brought it, and nobody has given it a hook since. */
export function removeFromHusky(scope: RepositoryScope, folder: string): SetupChange[] {
  const scripts = removeFromFolder(folder);
  const ledger = readLedger(scope);
  const hooksPathBefore = ledger.config["core.hooksPath"];
  const removed = new Set(scripts.flatMap((change) => (change.action === "remove" ? [change.path] : [])));
  const isUnused = listFolder(folder).every((name) => name === "_" || removed.has(join(folder, name)));
  const dropsHusky = hooksPathBefore !== undefined && isUnused;
  const husky: SetupChange[] = dropsHusky
    ? [...setConfig(scope, "core.hooksPath", hooksPathBefore), { action: "remove", path: join(folder, "_") }]
    : [];
  return [...scripts, ...husky, ...removeFromManifest(scope, dropsHusky)];
}
