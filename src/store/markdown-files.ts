import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../text/compare.js";
import { isFolder } from "./files.js";
import { pathWithin } from "./paths.js";

export const MARKDOWN = /\.(md|mdx|markdown)$/i;

/** The Markdown files under a folder of `root`, as paths from `root`, in order of name. Links are passed over. */
export function markdownUnder(root: string, folder: string, depth = Infinity): string[] {
  const absolute = pathWithin(root, folder);
  return isFolder(absolute) ? walk(absolute, folder, depth) : [];
}

function walk(absolute: string, folder: string, depth: number): string[] {
  return readdirSync(absolute, { withFileTypes: true })
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((child) => {
      const path = folder === "" ? child.name : `${folder}/${child.name}`;
      if (!child.isDirectory()) return child.isFile() && MARKDOWN.test(child.name) ? [path] : [];
      return depth === 0 || /^(\.git|node_modules)$/i.test(child.name)
        ? []
        : walk(join(absolute, child.name), path, depth - 1);
    });
}

/** The names of those that are directly in a folder. */
export function markdownIn(folder: string): string[] {
  return markdownUnder(folder, "", 0).filter((name) => /\.md$/i.test(name));
}
