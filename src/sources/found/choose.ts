import { MARKDOWN } from "../../store/markdown-files.js";
import { groupBy } from "../../text/groups.js";
import { anyToolClaims } from "../tools/table.js";
import { isHidden, isLeftOut, isNumbered, mayBeLedger, namedFolderOf, verdictOnName } from "./names.js";
import type { Shape } from "./shapes.js";

/** So many files stand for a folder. */
const SAMPLES = 3;
const CODE =
  /\.(?:[cm]?[jt]sx?|py|ipynb|go|rs|rb|java|kt|scala|swift|php|cs|c|cc|cpp|h|hpp|ex|dart|vue|svelte|html|zig|lua)$/i;

/** Which of a repository's files are memory. `shapesOf` is asked about those whose names leave it open. */
export function chooseMemory(paths: readonly string[], shapesOf: (paths: string[]) => Map<string, Shape>): string[] {
  const claims = anyToolClaims();
  const skills = paths.filter((path) => /\/skill\.md$/i.test(path)).map((path) => path.slice(0, -"skill.md".length));
  const isOpen = (path: string, isClaimed: boolean) =>
    !isLeftOut(path, isClaimed) && !skills.some((skill) => path.startsWith(skill));
  const claimed = new Set(paths.filter((path) => claims.test(path)));
  const documents = paths.filter((path) => MARKDOWN.test(path) && !claimed.has(path) && isOpen(path, false));

  const inNamedFolders = [...groupBy(documents, namedFolderOf)].filter(
    ([folder, files]) => !isCode(folder, files, paths),
  );
  // Numbered records may share their folder with other documents.
  const siblings = [
    ...groupBy(documents, (path) => `${path.slice(0, path.lastIndexOf("/") + 1)} ${isNumbered(path)}`).values(),
  ];
  const likely = documents.filter((path) => verdictOnName(path) === "likely");
  const ledgers = documents.filter(mayBeLedger);
  const sampled = shapesOf([
    ...ledgers,
    ...likely,
    ...[...inNamedFolders.map(([, files]) => files), ...siblings].flatMap(sampleOf),
  ]);
  const areMostly = (shape: Shape, files: string[]) =>
    2 * sampleOf(files).filter((path) => sampled.get(path) === shape).length > sampleOf(files).length;
  const amongDecisions = siblings.filter((files) => areMostly("decision", files)).flat();
  const shapes = shapesOf(amongDecisions.filter((path) => !isNumbered(path)));

  const chosen = [
    ...[...claimed].filter((path) => isOpen(path, true)),
    ...documents.filter((path) => verdictOnName(path) === "sure"),
    ...likely.filter((path) => sampled.get(path) !== "manual"),
    ...ledgers.filter((path) => sampled.get(path) === "ledger"),
    ...inNamedFolders.flatMap(([folder, files]) => (isHidden(folder) || !areMostly("manual", files) ? files : [])),
    ...amongDecisions.filter((path) => isNumbered(path) || shapes.get(path) === "decision"),
  ];
  return [...new Set(chosen)].sort();
}

/** `src/memory/` is a module, and its Markdown is that module's manual. */
function isCode(folder: string, documents: readonly string[], paths: readonly string[]): boolean {
  return paths.filter((path) => path.startsWith(folder) && CODE.test(path)).length >= documents.length;
}

/** Spread evenly, since the first of a series is often unlike the rest. */
function sampleOf(files: readonly string[]): string[] {
  if (files.length <= SAMPLES) return [...files];
  return Array.from(
    { length: SAMPLES },
    (_, index) => files[Math.floor(((index + 0.5) * files.length) / SAMPLES)] ?? "",
  );
}
