import { displayName } from "../../git/refs.js";
import type { Catalog } from "../../search/catalog/catalog.js";
import { toCatalog } from "../../search/catalog/cataloging.js";
import type { Reading } from "../reading/reading.js";
import { fetchedCopies } from "./fetched-copies.js";
import { journalCopies } from "./other-worktrees.js";
import { contentsOfCopies } from "./own.js";
import { type FileAtPlace, treeCopies } from "./tree.js";

/** The entries that only fetched, unmerged branches hold. Nothing is fetched, and nothing else that they say counts. */
export async function remoteCatalog(reading: Reading): Promise<Catalog> {
  const { scope, files } = reading;
  const fetched = fetchedCopies(reading).map(
    ({ branch, ...copy }): FileAtPlace => ({ ...copy, reach: "unmerged", branch: displayName(branch), remote: true }),
  );
  if (fetched.length === 0) return toCatalog({ entries: [] });
  // A branch may outlive its merge. Our own copies tell which of its entries were since folded, removed or given up.
  const paths = new Set(fetched.map(({ path }) => path));
  const tree = (await treeCopies(reading)).copies;
  const own = [...tree, ...journalCopies(reading, new Set(tree.map(({ path }) => path)))];
  const copies = [...own.filter(({ path, format }) => paths.has(path) || format === "folded"), ...fetched];
  const { entries } = await contentsOfCopies(reading, copies);
  files.save();
  return toCatalog({ entries: entries.filter(({ origin }) => origin.remote) }, scope.journal.forgotten());
}
