import type { Scope } from "../project/scope.js";
import type { Catalog } from "../search/catalog/catalog.js";
import { toCatalog } from "../search/catalog/cataloging.js";
import { Memory } from "../search/memory.js";
import { CacheTable } from "../store/cache.js";
import type { SessionRecord } from "../store/journal.js";
import { privateMemory } from "./private.js";
import { FileReader } from "./reading/file-reader.js";
import { contentsOfFiles } from "./reading/folders.js";

/** A stored catalog with what it leaves out: these sessions, and the private entries. */
export async function withUnsettled(
  scope: Scope,
  stored: Catalog | undefined,
  records: readonly SessionRecord[],
): Promise<Memory> {
  const files = new FileReader(new CacheTable(scope.cache, "files"));
  const texts = records.map(({ id, text }) => ({ path: scope.layout.session(id), text }));
  const sessions = await contentsOfFiles(files, texts, { root: scope.here.root, format: "session", reach: "here" });
  const catalogs = [toCatalog(sessions), toCatalog(await privateMemory({ scope, files }))];
  files.save();
  return new Memory(stored ? [stored, ...catalogs] : catalogs);
}
