import { catalogOf, chooseRows } from "../../src/search/catalog/cataloging.js";
import { indexEntry } from "../../src/search/catalog/indexing.js";
import { decodeTable, encodeTable, tableOf } from "../../src/search/catalog/table.js";
import { Memory } from "../../src/search/memory.js";

/** These entries, through a catalog that was stored and read back. */
export function memoryOf(...given) {
  const entries = given.map(({ path = "a.md", ...entry }) => ({
    ...indexEntry({ kind: "fact", evidence: [], supersedes: [], buildsOn: [], ...entry }),
    origin: { path, root: "", format: "foreign", reach: "here" },
  }));
  const { rows, facts } = chooseRows({ entries }, new Set(), (entry) => entry);
  return new Memory([
    catalogOf(
      decodeTable(encodeTable(tableOf(rows)), (found) => found),
      facts,
    ),
  ]);
}

export function recordOf(id, title, more = {}) {
  return { id, kind: "decision", title, text: `${title}: ${id}`, ...more };
}
