import { isAbsolute, resolve } from "node:path";
import type { Env } from "../env.js";
import { type Repository, repositoryFrom } from "../git/repository.js";
import { isFolder } from "../store/files.js";

/** The repository as a shim has found it, which saves a call to git. Undefined makes the caller ask git. */
export function repositoryFromShim(env: Env): Repository | undefined {
  return repositoryFrom(placesFromShim(env), env);
}

/** The first three lines are paths, which may be relative. */
function placesFromShim({ variables, cwd }: Env): string[] {
  const lines = variables.MEMNYX_PLACES?.split("\n") ?? [];
  const paths = lines.slice(0, 3).map((path) => (path && !isAbsolute(path) ? resolve(cwd, path) : path));
  // A shell on Windows may spell a path in a way that means another place to Node.
  return paths.every(isFolder) ? [...paths, ...lines.slice(3)] : [];
}
