import { realpathSync, statSync } from "node:fs";
import { ifPossible } from "./writes.js";

// Questions about a path. The answer is undefined for what is missing, and for what the system will not show.

/** In milliseconds since 1970. */
export function changedAt(path: string): number | undefined {
  return ifPossible(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs);
}

/** The same for when a file was made. Some file systems do not keep that. */
export function createdAt(path: string): number | undefined {
  return ifPossible(() => statSync(path, { throwIfNoEntry: false })?.birthtimeMs) || undefined;
}

/** A broken link counts as missing. */
export function realPathOf(path: string): string | undefined {
  return ifPossible(() => realpathSync(path));
}
