import type { Block, Document } from "../../markdown/document.js";
import { linesIn } from "../../markdown/lines.js";
import { citedPaths } from "../../model/entry/cited-paths.js";

export interface Citation {
  /**
   * A `bare-path` has no ending to show that it is a path: `src/auth` is one, and `and/or` is not. A `link` climbs
   * from the folder of the citing file, where the same path in prose might start anywhere.
   */
  type: "path" | "link" | "bare-path" | "commit";
  name: string;
  /** One-based. */
  line: number;
}

const URL = /\b[a-z][a-z\d+.-]*:\/\/\S+/gi;
const BARE_PATH = /(?<!\b(?:branch|onto):?\W{0,3})`([\w.-]+(?:\/[\w.-]+)*\/[\w-]+)`/gi;
// Hex digits alone could be any id, so they count only where they are called a commit, or are as long as git prints one.
const COMMIT = /\b(?:commit:?|see|evidence:) `?([0-9a-f]{7,40})(?![\w-])|`([0-9a-f]{7}|[0-9a-f]{40})`/gi;

/** The paths and commits that a text cites. */
export function citedIn(text: string): Omit<Citation, "line">[] {
  const words = text.replaceAll(URL, " ").replaceAll(/<!--[\s\S]*?-->/g, " ");
  const paths = citedPaths(words);
  const bare = [...words.matchAll(BARE_PATH)].map(([, path = ""]) => path).filter((path) => !paths.includes(path));
  const commits = [...words.matchAll(COMMIT)]
    .filter(([whole, id = whole]) => /^commit/i.test(whole) || (/\d/.test(id) && /[a-f]/i.test(id)))
    .map(([, labelled, quoted = ""]) => labelled ?? quoted);
  const isLink = (name: string) => name.startsWith("../") && words.includes(`](${name}`);
  return [
    ...paths.map((name) => ({ type: isLink(name) ? ("link" as const) : ("path" as const), name })),
    ...[...new Set(bare)].map((name) => ({ type: "bare-path" as const, name })),
    ...[...new Set(commits)].map((name) => ({ type: "commit" as const, name })),
  ];
}

/** The blocks that hold a document's words: code and comments are left out. */
export function proseBlocks(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) =>
    ["paragraph", "heading", "row"].includes(block.type) ? [block] : proseBlocks(block.children),
  );
}

export function citationsIn(document: Document): Citation[] {
  return proseBlocks(document.blocks).flatMap((block) => {
    const lines = linesIn(document, block);
    return citedIn(lines.join("\n")).map((cited) => {
      const offset = lines.findIndex((line) => line.replaceAll("\\", "/").includes(cited.name));
      return { ...cited, line: block.start + Math.max(offset, 0) + 1 };
    });
  });
}
