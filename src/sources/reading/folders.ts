import type { MemoryEntry, Origin, SourceContents } from "../../search/catalog/source-contents.js";
import type { FileReader } from "./file-reader.js";

/** The entries of plain files, which need no git. `origin` says how all of them are read and labelled. */
export async function contentsOfFiles(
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
  return {
    entries,
    sessions: parsed.flatMap(({ session }) => session ?? []),
    warnings: parsed.flatMap(({ problem }) => problem ?? []),
  };
}
