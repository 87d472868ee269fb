import picomatch from "picomatch";

/** A branch supplies the globs, and the time that a match takes grows as a power of the number of wildcards. */
const MOST_WILDCARDS = 6;

/** Whether a rule's glob covers one of these files, or reaches into one of these folders, which end with a slash. */
export function coversAny(glob: string, targets: readonly string[]): boolean {
  if (glob === "" || glob.length > 1000 || (glob.match(/\*+/g) ?? []).length > MOST_WILDCARDS) return false;
  const matches = picomatch(glob, { dot: true, noextglob: true, nonegate: true });
  return targets.some((target) => (target.endsWith("/") ? reachesInto(glob, target) : matches(target)));
}

function reachesInto(glob: string, folder: string): boolean {
  const base = picomatch.scan(glob).base.replace(/(?<=[^/])$/, "/");
  return base.startsWith(folder) || (folder.startsWith(base) && glob.includes("**"));
}
