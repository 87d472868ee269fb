import { existsSync, lstatSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { MemnyxError } from "../errors.js";
import { unlessMissing } from "./files.js";

export function isInside(root: string, path: string): boolean {
  const route = relative(root, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Joins a path that a branch supplied to `root`. Refuses `..`, `.git` and symlinks, which could lead anywhere. */
export function pathWithin(root: string, path: string): string {
  const parts = path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
  if (isAbsolute(path) || parts.some((part) => part === ".." || part.toLowerCase() === ".git")) {
    throw new MemnyxError("unsafe-path", `${path} leads out of the work tree.`, "Use a path inside the work tree.");
  }
  let current = root;
  for (const part of parts) {
    current += sep + part;
    const stats = unlessMissing(() => lstatSync(current, { throwIfNoEntry: false }));
    if (!stats) break;
    if (stats.isSymbolicLink()) {
      const hint = "memnyx follows no link that a branch supplies. Put a real file or folder there.";
      throw new MemnyxError("unsafe-path", `${relative(root, current)} is a symbolic link.`, hint);
    }
  }
  return join(root, ...parts);
}

/**
 * A path that the user gave, from the top of the work tree: empty for the top itself, undefined if it is outside. The
 * way to the top may hold a link, as /tmp does on macOS. Below the top none is followed.
 */
export function pathFromTop(root: string, cwd: string, given: string): string | undefined {
  const parts = resolve(realpathSync(cwd), given).split(sep);
  for (let depth = 1; depth <= parts.length; depth++) {
    const folder = parts.slice(0, depth).join(sep) + sep;
    if (!existsSync(folder)) break;
    const real = realpathSync(folder);
    if (isInside(root, real)) return displayPath({ root }, join(real, ...parts.slice(depth)));
  }
  return undefined;
}

/** A file as results name it: from the root where it is inside, else in full. */
export function displayPath({ root }: { root: string }, file: string): string {
  return (isInside(root, file) ? relative(root, file) : file).replaceAll(sep, "/");
}
