import type { Code, CodeFile } from "../code/code.js";
import { extensionOf, languageOf } from "../syntax/languages.js";
import type { LineSpan } from "../syntax/parse.js";
import type { Mark } from "./marks.js";
import type { Outlines } from "./outlines.js";
import type { CitationState } from "./paths.js";

/** Some code, and the means to read it. */
export interface CodeView {
  code: Code;
  outlines: Outlines;
}

/** A symbol or some lines to look for. */
export interface Search extends CodeView {
  /** The file's path as it is cited. */
  cited: string;
  /** That file as it is now, perhaps under another name. Undefined if it is gone. */
  file: CodeFile | undefined;
  isRenamed: boolean;
  /** What the code may be to count as the same, the latest first. Each has the blob that its file had then. */
  marks: (Mark & { blob: string | undefined })[];
}

/** What became of a symbol or some lines. */
export interface Whereabouts {
  state: CitationState;
  /** Where the code is, and its mark as it is now. */
  found?: { file: CodeFile; span: LineSpan; mark: Mark } | undefined;
}

/** Less code than this may well be in two places by chance. */
export const DISTINCTIVE_TOKENS = 20;

/** The other files among these that are in the same language as the cited one. */
export async function readAlike(
  { code, cited, file }: Search,
  paths: readonly string[],
  most: number,
): Promise<CodeFile[]> {
  const family = (path: string) => languageOf(path)?.definitions ?? extensionOf(path);
  const alike = [...new Set(paths)].filter((path) => path !== file?.path && family(path) === family(cited));
  const files = [];
  for (const path of alike.slice(0, most)) files.push(await code.read(path));
  return files.filter((one) => one !== undefined);
}
