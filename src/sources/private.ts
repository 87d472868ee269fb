import type { SourceContents } from "../search/catalog/source-contents.js";
import { isGivenUp } from "../store/journal.js";
import { privateMemoryOf } from "../store/state.js";
import { contentsOfFiles } from "./reading/folders.js";
import type { Reading } from "./reading/reading.js";

/** What `remember --private` has kept in this clone. */
export function privateMemory({ scope, files }: Pick<Reading, "scope" | "files">): Promise<SourceContents> {
  const { journal, here } = scope;
  const folder = privateMemoryOf(scope.stateDir);

  const names = files.markdownUnder(folder, "").filter((name) => !isGivenUp(journal.get(name.replace(/\.md$/, ""))));
  const texts = names.map((path) => ({ path, text: files.text(folder, path) }));
  return contentsOfFiles(files, texts, { root: here.root, format: "private", reach: "private" });
}
