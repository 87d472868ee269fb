import { readdirSync } from "node:fs";
import type { MemoryEntry, Origin, SourceContents } from "../../search/source-contents.js";
import { isFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import type { FileReader } from "./file-reader.js";

const MARKDOWN = /\.(md|mdx|markdown)$/i;

/** The Markdown files under a folder of `root`, in order of name. Symbolic links are passed over. */
export function markdownUnder(files: FileReader, root: string, folder: string): string[] {
  const list = () => {
    const absolute = pathWithin(root, folder);
    return isFolder(absolute) ? readdirSync(absolute, { withFileTypes: true }) : [];
  };
  const children = (files.attempt(list) ?? []).sort((a, b) => (a.name < b.name ? -1 : 1));
  return children.flatMap((child) => {
    const path = folder === "" ? child.name : `${folder}/${child.name}`;
    if (child.isDirectory()) return /^(\.git|node_modules)$/i.test(child.name) ? [] : markdownUnder(files, root, path);
    return child.isFile() && MARKDOWN.test(child.name) ? [path] : [];
  });
}

/** The entries of plain files, which need no git. `origin` says how all of them are read and labelled. */
export async function holdingsOf(
  files: FileReader,
  texts: readonly { path: string; text: string | undefined }[],
  origin: Omit<Origin, "path">,
): Promise<SourceContents> {
  const present = texts.filter(({ text }) => text !== undefined);
  const parsed = await files.parse(present.map((file) => ({ ...file, format: origin.format })));
  const entries = present.flatMap(({ path }, index): MemoryEntry[] => {
    const ofFile = { ...origin, path };
    return (parsed[index]?.entries ?? []).map((entry) => ({ ...entry, origin: ofFile }));
  });
  return { entries, sessions: parsed.flatMap(({ session }) => session ?? []) };
}
