import { withProgress } from "../../env.js";
import { displayName } from "../../git/refs.js";
import type { Catalog } from "../../search/catalog/catalog.js";
import { toCatalog } from "../../search/catalog/cataloging.js";
import type { Reading } from "../reading/reading.js";
import { deletedPaths, journalCopies } from "./other-worktrees.js";
import { contentsOfCopies } from "./own.js";
import { type FileAtPlace, treeCopies } from "./tree.js";

/** The entries that only fetched, unmerged branches hold. Nothing is fetched, and nothing else that they say counts. */
export async function remoteCatalog(reading: Reading): Promise<Catalog> {
  const { scope, files } = reading;
  const fetched = fetchedCopies(reading);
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

function fetchedCopies({ scope: { store, layout, env, here }, refs }: Reading): FileAtPlace[] {
  const base = refs.defaultTips[0]?.tip ?? here.head;
  if (!base) return [];
  const branches = refs.branches.filter(({ remote, name }) => remote && name !== refs.defaultBranch);
  const copies: FileAtPlace[] = [];
  for (const branch of withProgress(branches, "reading branches", env.progress)) {
    for (const { path, after: blob } of store.committed.changesSince(base, branch.tip)) {
      if (!blob || !layout.sessionAt(path)) continue;
      copies.push({ path, format: "session", blob, reach: "unmerged", branch: displayName(branch), remote: true });
    }
  }
  if (copies.length === 0) return [];
  const deleted = deletedPaths(store.committed, { include: [base] });
  return copies.filter(({ path }) => !deleted.has(path));
}
