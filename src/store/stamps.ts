import { statIfPresent } from "./files.js";
import { ifPossible } from "./writes.js";

/** The coarsest file times are this far apart, so a younger file could change again and keep its time. */
const COARSEST_TICK_MS = 2000;

/**
 * A hash of the inodes, sizes and times of these files in a folder. No program can set a file's change time, so an edit
 * shows even if it keeps the size and the modification time.
 */
export function stampOf(folder: string, names: readonly string[]): { stamp: string; isReliable: boolean } {
  const reliableBefore = Date.now() - COARSEST_TICK_MS;
  const facts: number[] = [];
  let isReliable = true;
  for (const name of names) {
    const stats = ifPossible(() => statIfPresent(`${folder}/${name}`));
    if (!stats || stats.isDirectory()) continue;
    facts.push(stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs);
    isReliable &&= stats.ctimeMs < reliableBefore;
  }
  // Loaded on first use, because git's hooks load this file and need no stamp.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return {
    stamp: createHash("sha1").update(names.join("/")).update(new Float64Array(facts)).digest("hex"),
    isReliable,
  };
}
