import { repeats } from "../model/entry/entry-digest.js";
import type { MemoryEntry } from "./catalog/source-contents.js";
import { presentIn } from "./catalog/text-column.js";
import type { CatalogView } from "./ranking.js";

export function isShown({ catalog, hidden }: CatalogView, row: number): boolean {
  return row < catalog.shown && !hidden.has(row);
}

/** Hides each row that has the id, or says the same as, one of an earlier catalog. */
export function hideRepeats([first, ...others]: readonly CatalogView[]): void {
  if (!first) return;
  const columns = others.map((view) => ({
    view,
    ids: view.catalog.texts.ids.all(),
    digests: view.catalog.texts.digests.all(),
  }));
  // The first catalog is usually by far the largest, so it is searched where the others are decoded.
  const { texts } = first.catalog;
  const seenIds = presentIn(
    texts.ids,
    columns.flatMap(({ ids }) => ids),
  );
  const seenDigests = presentIn(
    texts.digests,
    columns.flatMap(({ digests }) => digests),
  );

  const earlier = [first];
  for (const { view, ids, digests } of columns) {
    const isRepeat = (row: number) =>
      seenDigests.has(digests[row] ?? "") && hasTwinIn(earlier, view.catalog.entryAt(row));
    ids.forEach((id, row) => {
      if (isShown(view, row) && (seenIds.has(id) || isRepeat(row))) view.hidden.add(row);
      seenIds.add(id);
    });
    // A catalog has no repeats of its own.
    for (const digest of digests) seenDigests.add(digest);
    earlier.push(view);
  }
}

function hasTwinIn(views: readonly CatalogView[], entry: MemoryEntry): boolean {
  return views.some((view) => {
    const { texts, entryAt } = view.catalog;
    const shown = texts.digests.rowsEqualTo(entry.digest).filter((row) => isShown(view, row));
    return shown.map(entryAt).some((twin) => twin.done === entry.done && repeats(entry, twin));
  });
}
