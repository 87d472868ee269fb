import { decodeCatalog, encodeCatalog } from "../../src/search/catalog.js";
import { toCatalog } from "../../src/search/cataloging.js";
import { indexEntry } from "../../src/search/indexing.js";
import { Memory } from "../../src/search/memory.js";

/** These entries, through a catalog that was stored and read back. */
export function memoryOf(...given) {
  const entries = given.map(({ path = "a.md", ...entry }) => ({
    ...indexEntry({ kind: "fact", evidence: [], supersedes: [], buildsOn: [], ...entry }),
    origin: { path, root: "", format: "foreign", reach: "here" },
  }));
  return new Memory([decodeCatalog(encodeCatalog(toCatalog({ entries })), (found) => found)]);
}

export function recordOf(id, title, more = {}) {
  return { id, kind: "decision", title, text: `${title}: ${id}`, ...more };
}
