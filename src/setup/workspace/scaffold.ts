import { existsSync, mkdirSync } from "node:fs";
import { ACTIVE_FOLDER, LESSONS } from "../../model/layout.js";
import { EMPTY_LESSONS } from "../../model/shared/durable.js";
import { isFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { writeAtomically } from "../../store/writes.js";

/** Paths to their first text. A path that ends in a slash is a folder. */
export type Scaffold = Record<string, string>;

export const MEMORY_FILES: Scaffold = {
  ".claude/memory/MEMORY.md":
    "# Memory\n\n<!-- What every session here should know. One list item for each thing. -->\n",
  [LESSONS]: EMPTY_LESSONS,
  ".claude/memory/project-context.md": "# Project Context\n\n<!-- What this is for, and how it stands. -->\n",
};

export const SESSION_FOLDERS: Scaffold = { "workstreams/": "", [`${ACTIVE_FOLDER}/`]: "" };

export const IDENTITY_TEXT =
  "# Identity\n\n<!-- Who you are, what you work on, and how you like to work. Every brief carries this. -->\n";

/** What is missing of it. Throws, before anything is written, where a link stands in the way. */
export function missingOf(root: string, scaffold: Scaffold): Scaffold {
  const isMissing = (path: string) => !(path.endsWith("/") ? isFolder : existsSync)(pathWithin(root, path));
  return Object.fromEntries(Object.entries(scaffold).filter(([path]) => isMissing(path)));
}

export function create(root: string, scaffold: Scaffold): void {
  for (const [path, text] of Object.entries(scaffold)) {
    if (path.endsWith("/")) mkdirSync(pathWithin(root, path), { recursive: true });
    else writeAtomically(pathWithin(root, path), text);
  }
}
