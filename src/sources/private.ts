import { join } from "node:path";
import type { SourceContents } from "../search/source-contents.js";
import { holdingsOf, markdownUnder } from "./reading/folders.js";
import type { Reading } from "./reading/reading.js";

/** What `remember --private` has kept in this clone. */
export function privateMemory({ scope, files }: Reading): Promise<SourceContents> {
  const { journal, repository } = scope;
  const folder = join(scope.stateDir, "private");
  const isAbandoned = (name: string) => {
    const record = journal.get(name.replace(/\.md$/, ""));
    return record?.state === "abandoned" || record?.closedAs === "abandoned";
  };
  const names = markdownUnder(files, folder, "").filter((name) => !isAbandoned(name));
  const texts = names.map((path) => ({ path, text: files.text(folder, path) }));
  return holdingsOf(files, texts, { root: repository.root, format: "private", reach: "private" });
}
