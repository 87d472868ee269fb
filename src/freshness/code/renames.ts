import { posix } from "node:path";
import { isWithin } from "../../git/pathspecs.js";
import type { CodeFile } from "./code.js";

/** How far a path is followed, forwards or backwards, through one rename after another. */
export const MOST_RENAMES_IN_A_ROW = 20;

/** As in git, two files are one if half of their lines are the same. */
const LEAST_SHARED = 0.5;

/** For a change that git cannot be asked about: each deleted file's new name among the added ones. */
export function pairRenames(deleted: readonly CodeFile[], added: readonly CodeFile[]): Map<string, string> {
  const linesOf = ({ text }: CodeFile) => new Set(text.split("\n").flatMap((line) => line.trim() || []));
  const candidates = added.map((file) => ({ path: file.path, lines: linesOf(file) }));
  const renames = new Map<string, string>();
  for (const file of deleted) {
    const lines = [...linesOf(file)];
    const [best] = candidates
      .map((other) => ({
        path: other.path,
        shared: lines.filter((line) => other.lines.has(line)).length / Math.max(lines.length, other.lines.size),
        hasSameName: Number(posix.basename(other.path) === posix.basename(file.path)),
      }))
      .filter(({ shared }) => shared >= LEAST_SHARED)
      .sort((a, b) => b.shared - a.shared || b.hasSameName - a.hasSameName);
    if (best) renames.set(file.path, best.path);
  }
  return renames;
}

/** The new name of a file, or of a folder that most of these renames take to one place. */
export function newNameAmong(renames: ReadonlyMap<string, string>, path: string): string | undefined {
  if (renames.has(path)) return renames.get(path);
  const folder = path.replace(/\/$/, "");
  const targets = [...renames]
    .filter(([from]) => isWithin(from, folder))
    .map(([from, to]) => (to.endsWith(from.slice(folder.length)) ? to.slice(0, folder.length - from.length) : ""));
  const target = [...new Set(targets)].find(
    (one) => targets.filter((other) => other === one).length * 2 > targets.length,
  );
  return target ? target + path.slice(folder.length) : undefined;
}
