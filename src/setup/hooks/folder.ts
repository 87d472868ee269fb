import { linkSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { HOOK_NAMES, type HookName, isExecutable, readHook, scriptPathOf } from "../../delivery/wiring/hook-files.js";
import { MemnyxError, systemCode } from "../../errors.js";
import { plainText } from "../../markdown/lines.js";
import type { RepositoryScope } from "../../project/scope.js";
import { isFolder, listFolder, readText, statIfPresent } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { hasBlock, withBlock, withoutBlock } from "../plan/blocks.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import { addToScript, handOver, isShellScript, MIRROR_FOLDER, RENAMED_SUFFIX, standInForLfs } from "./scripts.js";

// Adds memnyx to the hook scripts in a plain folder, where git runs them with no hook manager.

const SHEBANG = "#!/bin/sh\n";

export function addToFolder(scope: RepositoryScope, folder: string, name: HookName): SetupChange[] {
  const path = scriptPathOf(folder, name);
  const text = readHook(path);
  const isOurs = hasBlock(text);
  const aside = [path, join(folder, name)].map((one) => one + RENAMED_SUFFIX).find(statIfPresent);
  const write = (extra: string[], onto = SHEBANG): SetupChange[] => {
    const joined = addToScript(plainText(onto), name, extra);
    const keepsMode = onto === text && isExecutable(path);
    return keepsMode && joined === text ? [] : [{ action: "write", path, text: joined, executable: !keepsMode }];
  };
  if (isOurs && aside) return write(handOver(basename(aside, RENAMED_SUFFIX), name), text);
  if (!statIfPresent(path) || (isOurs && text?.includes("/lfs/objects"))) return write(standInForLfs(name), text);
  // A hook that is not executable is switched off, and must stay so.
  if (text !== undefined && isShellScript(text) && (isOurs || isExecutable(path))) return write([], text);
  return [
    // Making links may be refused, so that comes before the hook leaves its place.
    { action: "install", path: mirrorOf(scope), apply: () => mirrorHooks(scope, path, name) },
    { action: "move", path, to: path + RENAMED_SUFFIX },
    ...write(handOver(basename(path), name)),
  ];
}

function mirrorOf({ repository }: RepositoryScope): string {
  return join(repository.commonDir, MIRROR_FOLDER);
}

/**
 * A hook may go by its own name and folder: one dispatcher is often linked under every name. So a hook that we renamed
 * is run from a folder of links, where it has its old name, its old neighbours and its old depth.
 */
function mirrorHooks(scope: RepositoryScope, path: string, name: HookName): void {
  const mirror = mirrorOf(scope);
  const folder = dirname(path);
  mkdirSync(mirror, { recursive: true });
  const neighbours = listFolder(folder).filter((file) => !HOOK_NAMES.some((ours) => file === ours));
  try {
    for (const file of neighbours) linkFrom(mirror, file, join(folder, file));
    rmSync(join(mirror, name), { force: true });
    linkFrom(mirror, name, path + RENAMED_SUFFIX, path);
  } catch (error) {
    if (!systemCode(error)) throw error;
    const message = `${path} is no shell script, and the links through which memnyx would run it cannot be made here. It was left as it is.`;
    const hint =
      "On Windows, turn on Developer Mode. Or put a shell script there that calls it. Then run `init` again.";
    throw new MemnyxError("io", message, hint, error);
  }
}

/** `current` is where the target is until it has been renamed. */
function linkFrom(mirror: string, name: string, target: string, current = target): void {
  const link = join(mirror, name);
  if (statIfPresent(link)) return;
  try {
    symlinkSync(relative(mirror, target), link);
  } catch (error) {
    if (systemCode(error) !== "EPERM") throw error;
    // Windows makes a symbolic link only with a privilege, and these two kinds without.
    if (isFolder(current)) symlinkSync(target, link, "junction");
    else linkSync(realpathSync(current), link);
  }
}

/**
 * With `core.autocrlf`, a checkout gives committed scripts CRLF, which `sh` cannot read. An attributes file beside them
 * prevents that for the scripts that have our lines.
 */
export function keepLineEndings(folder: string, scripts: readonly string[]): SetupChange[] {
  const path = pathWithin(folder, ".gitattributes");
  return setFile(
    path,
    withBlock(
      readText(path) ?? "",
      scripts.toSorted().map((name) => `/${name} text eol=lf`),
    ),
  );
}

/** Another manager may since have renamed our script, so every file of the folder is looked at. */
export function removeFromFolder(folder: string): SetupChange[] {
  return listFolder(folder).flatMap((file): SetupChange[] => {
    const path = join(folder, file);
    const text = readHook(path);
    if (text === undefined || !hasBlock(text)) return [];
    const rest = withoutBlock(text);
    if (rest.trim() !== "" && rest !== SHEBANG) return setFile(path, rest);
    const aside = [path, path.replace(/\.(legacy|old)$/, "")].map((one) => one + RENAMED_SUFFIX).find(statIfPresent);
    return [aside ? { action: "move", path: aside, to: path } : { action: "remove", path }];
  });
}

export function removeMirror(scope: RepositoryScope): SetupChange[] {
  return statIfPresent(mirrorOf(scope)) ? [{ action: "remove", path: mirrorOf(scope) }] : [];
}
