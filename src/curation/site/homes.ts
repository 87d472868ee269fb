import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { INSTRUCTION_FILES, importedInstructions } from "../../agents/instruction-files.js";
import { PROFILES } from "../../agents/profiles.js";
import { attempt, MemnyxError } from "../../errors.js";
import { layoutIn } from "../../model/layout.js";
import type { Archive } from "../../store/archive.js";
import { isFolder, readText } from "../../store/files.js";
import { markdownIn } from "../../store/markdown-files.js";
import { displayPath, isInside, pathWithin } from "../../store/paths.js";
import type { DecisionRecord } from "../files/decision-records.js";
import { isOffLimits } from "../files/local-memory.js";
import { PROJECT_MEMORY } from "../files/project-memory.js";
import type { Site } from "./site.js";

export const STATUS_FILES = ["docs/PROJECT_STATUS.md", "PROJECT_STATUS.md"];

export const DECISION_FOLDERS = ["docs/decisions", "docs/adr", "docs/adrs", "doc/adr"];

/** A curated document, as it was when it was read. */
export interface Home {
  /** Absolute. */
  file: string;
  path: string;
  /** Undefined when it is yet to be made. */
  text: string | undefined;
  /** In Claude Code's folder, and so outside the repository. */
  local: boolean;
}

export function homeAt(site: Site, file: string): Home {
  const local = site.claudeMemory !== undefined && dirname(file) === site.claudeMemory.folder;
  return { file, path: displayPath(site, file), text: readText(file), local };
}

export function isProjectMemory({ file, local }: Home): boolean {
  return !local && basename(file).toLowerCase() === PROJECT_MEMORY.toLowerCase();
}

/** The full path of something in the work tree. Undefined if it is missing, or if a symbolic link leads to it. */
export function presentAt({ root }: Site, path: string): string | undefined {
  const file = attempt(() => pathWithin(root, path)).value;
  return file && existsSync(file) ? file : undefined;
}

/** The first of these documents that the project has. */
export function firstHome(site: Site, paths: readonly string[]): Home | undefined {
  const file = paths.map((path) => presentAt(site, path)).find(Boolean);
  return file === undefined ? undefined : homeAt(site, file);
}

/** The fewest instruction files that reach every agent which has one. A file that imports another gives way to it. */
export function instructionHomes(site: Site): Home[] {
  const present = INSTRUCTION_FILES.flatMap((path) => firstHome(site, [path]) ?? []);
  const among = (paths: readonly string[]) => paths.flatMap((path) => present.filter((home) => home.path === path));
  const chosen = new Set<Home | undefined>();
  for (const { instructions } of PROFILES) {
    const read = new Set(among(instructions).slice(0, 1));
    for (const { path, text } of read) for (const home of among(importedInstructions(path, text ?? ""))) read.add(home);
    if (![...read].some((home) => chosen.has(home))) chosen.add([...read].at(-1));
  }
  return present.filter((home) => chosen.has(home));
}

export function decisionFolder(site: Site): string | undefined {
  return DECISION_FOLDERS.map((path) => presentAt(site, path)).find((folder) => folder && isFolder(folder));
}

export function readRecords(folder: string): DecisionRecord[] {
  return markdownIn(folder).map((name) => ({ name, text: readText(join(folder, name)) ?? "" }));
}

/** The document that the user named. Throws if it is not one that we may write. */
export function namedHome(site: Site, named: string): Home {
  const home = homeAt(site, locate(site, named));
  const { path, text } = home;
  if (isOffLimits(home.local ? `memory/${basename(path)}` : path, text)) {
    const message = `${path} is a feedback, user or reference memory, which reconcile never touches.`;
    throw new MemnyxError("usage", message, "Edit it yourself, or name a project memory file.");
  }
  if ((site.scope?.layout ?? layoutIn(site.config.dir)).sessionAt(path)) {
    throw new MemnyxError("usage", `${path} is a session, not a curated document.`, "Add to it with `remember`.");
  }
  const canBeMade =
    (isProjectMemory(home) && !path.includes("/")) || (home.local && basename(path).startsWith("project_"));
  if (text !== undefined || canBeMade) return home;
  const hint = `Check the name, or create the file: an empty one will do. Only the root's ${PROJECT_MEMORY} is made from nothing.`;
  throw new MemnyxError("usage", `${path} does not exist.`, hint);
}

function locate(site: Site, named: string): string {
  if (!/\.(?:md|markdown|mdx|mdc)$/i.test(named)) {
    throw new MemnyxError("usage", `${named} is not a Markdown file.`, "Name a file that ends in .md.");
  }
  const given = resolve(realpathSync(site.env.cwd), named);
  const folder = site.claudeMemory?.folder;
  const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
  if (folder && real(dirname(given)) === real(folder)) return join(folder, basename(given));
  if (named === PROJECT_MEMORY && !existsSync(given)) return pathWithin(site.root, named);
  // The way to the root may hold a link, as /tmp does on macOS. Below the root none is followed.
  const parts = given.split(sep);
  const depth = parts.findIndex((_, index) => real(parts.slice(0, index).join(sep) || sep) === site.root);
  if (isInside(site.root, given)) return pathWithin(site.root, displayPath(site, given));
  if (isAbsolute(named) && depth > 0) return pathWithin(site.root, parts.slice(depth).join("/"));
  const hint = "Name that file's project with -C.";
  throw new MemnyxError("unsafe-path", `${named} is outside the project, ${site.root}.`, hint);
}

/** A local file may hold private entries, so its prior versions stay beside it and out of the work tree. */
export function archiveOf(site: Site, { file, path, local }: Home): Archive {
  const stem = (local ? basename(file) : path).replace(/\.md$/i, "").replaceAll("/", "-");
  return { stem, folder: local ? `${dirname(file)}-archive` : pathWithin(site.root, site.config.reconcile.archiveDir) };
}

/** Every folder that `archiveOf` may name. */
export function archiveFolders(site: Site): string[] {
  const inProject = presentAt(site, site.config.reconcile.archiveDir);
  return [...(inProject ? [inProject] : []), ...(site.claudeMemory ? [`${site.claudeMemory.folder}-archive`] : [])];
}
