import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { isReadOnlyError, MemnyxError } from "../../errors.js";
import { readHistory } from "../../git/history/activity.js";
import { ignoredAmong } from "../../git/work-tree.js";
import { readText } from "../../store/files.js";
import { oneLine, printable } from "../../text/display.js";
import type { Gathered } from "../files/bootstrap.js";
import { describingFiles, factsIn, type ProjectFacts } from "../files/project-facts.js";
import { DATA_FILE } from "../files/project-memory.js";
import type { Site } from "../site/site.js";

const TREE_LINES = 50;
const CLUTTER = /^(?:\..*|node_modules|__pycache__|venv)$/;

function namesIn(folder: string, type: "isFile" | "isDirectory"): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry[type]() && !CLUTTER.test(entry.name) ? entry.name : [])).sort();
  } catch (error) {
    if (isReadOnlyError(error)) return [];
    throw error;
  }
}

/** Two levels of folders. It leaves out what differs between clones, and what our own commands make. */
export function folderTree({ root, repository, config }: Site): string[] {
  const { archiveDir } = config.reconcile;
  const holdsOnlyArchive = (path: string): boolean =>
    path === archiveDir ||
    (archiveDir.startsWith(`${path}/`) &&
      namesIn(join(root, path), "isFile").length === 0 &&
      namesIn(join(root, path), "isDirectory").every((name) => holdsOnlyArchive(`${path}/${name}`)));
  const shown = (paths: string[]) => {
    const ignored = new Set(repository ? ignoredAmong(repository.git, paths) : []);
    return paths.filter((path) => !ignored.has(path) && !holdsOnlyArchive(path));
  };
  const top = shown(namesIn(root, "isDirectory"));
  const opened = top.filter((name) => name !== config.dir);
  const below = shown(
    opened.flatMap((name) => namesIn(join(root, name), "isDirectory").map((sub) => `${name}/${sub}`)),
  );

  // Where there is no room for all, the top level comes first.
  const all = [...top, ...below];
  const kept = all.length > TREE_LINES ? all.slice(0, TREE_LINES - 1) : all;
  const label = (path: string) => `${printable(oneLine(basename(path))).replaceAll(/[`~]{3,}/g, "…")}/`;
  const lines = top
    .filter((name) => kept.includes(name))
    .flatMap((name) => [
      label(name),
      ...kept.filter((path) => path.startsWith(`${name}/`)).map((path) => `  ${label(path)}`),
    ]);
  return kept.length < all.length ? [...lines, `(${all.length - kept.length} more)`] : lines;
}

/** What the project's files and history say about it. A file that cannot be read becomes a warning. */
export function gather(site: Site, memoryPaths: readonly string[], warnings: string[]): Gathered {
  const { root, repository } = site;
  const facts = describingFiles(namesIn(root, "isFile")).flatMap((name): ProjectFacts[] => {
    try {
      return [factsIn(name, readText(join(root, name)) ?? "")];
    } catch (error) {
      // A parser's message may quote the file.
      const cause = error instanceof MemnyxError ? error.message : `${name} cannot be parsed.`;
      warnings.push(`${cause} It was passed over.`);
      return [];
    }
  });
  const dataFolders = namesIn(root, "isDirectory").filter((name) => /^data(?:sets?)?$/i.test(name));
  const dataFiles = dataFolders
    .flatMap((name) => [name, ...namesIn(join(root, name), "isDirectory").map((sub) => `${name}/${sub}`)])
    .flatMap((folder) => namesIn(join(root, folder), "isFile").map((name) => `${folder}/${name}`))
    .filter((path) => DATA_FILE.test(path));
  const history = repository && readHistory(repository, memoryPaths);
  return { folderName: basename(root), facts, dataFiles, tree: folderTree(site), history };
}
