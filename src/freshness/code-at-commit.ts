import ignore from "ignore";
import type { HistoryReader } from "../git/reader/reader.js";
import type { Code } from "./code.js";

/** A commit's code, which need not be checked out, and can be read without git. */
export async function codeAtCommit(reader: HistoryReader, commit: string): Promise<Code> {
  const files = await reader.diff(undefined, commit);
  const ignoreFiles = files
    .flatMap(({ path, after }) =>
      after?.regular && /(^|\/)\.gitignore$/.test(path)
        ? { folder: path.replace(/\.gitignore$/, ""), blob: after.blob }
        : [],
    )
    .sort((a, b) => b.folder.length - a.folder.length);
  const texts = await reader.readBlobs(ignoreFiles.map(({ blob }) => blob));

  /** The deepest .gitignore that says anything about a path decides. */
  function isIgnored(path: string): boolean {
    for (const { folder, blob } of ignoreFiles.filter(({ folder }) => path.startsWith(folder))) {
      // A partial clone may lack the file, which could then ignore anything.
      const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(texts.get(blob)?.toString() ?? "*");
      const { ignored, unignored } = rules.test(path.slice(folder.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  return {
    has: (name) => files.some(({ path }) => path === name || path.startsWith(name.replace(/\/?$/, "/"))),
    trackedFiles: () => files.map(({ path }) => path),
    leftOut: () => [],
    ignored: (paths) => paths.filter(isIgnored),
  };
}
