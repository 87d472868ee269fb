import type { Scope } from "../project/scope.js";
import type { Catalog } from "../search/catalog/catalog.js";
import { toCatalog } from "../search/catalog/cataloging.js";
import { Memory } from "../search/memory.js";
import type { SessionRecord } from "../store/journal.js";
import { privateMemory } from "./private.js";
import { contentsOfFiles } from "./reading/folders.js";
import { readerOf } from "./reading/reading.js";

/** A stored catalog with what it leaves out: these sessions, and the private entries. */
export async function withNotLanded(
  scope: Scope,
  stored: Catalog | undefined,
  records: readonly SessionRecord[],
): Promise<Memory> {
  const files = readerOf(scope);
  const texts = records.map(({ id, text }) => ({ path: scope.layout.session(id), text }));
  const sessions = await contentsOfFiles(files, texts, { root: scope.here.root, format: "session", reach: "here" });
  const catalogs = [toCatalog(sessions), toCatalog(await privateMemory({ scope, files }))];
  files.save();
  return new Memory(stored ? [stored, ...catalogs] : catalogs);
}
