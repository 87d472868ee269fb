import { repeats } from "../model/entry/entry-digest.js";
import { addTo } from "../text/groups.js";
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
  const digestsInFirst = presentIn(
    texts.digests,
    columns.flatMap(({ digests }) => digests),
  );
  const shownByDigest = new Map<string, { view: CatalogView; row: number }[]>();

  const isRepeat = ({ catalog }: CatalogView, row: number, digest: string): boolean => {
    if (!digestsInFirst.has(digest) && !shownByDigest.has(digest)) return false;
    const inFirst = texts.digests.rowsEqualTo(digest).map((one) => ({ view: first, row: one }));
    const entry = catalog.entryAt(row);
    return [...inFirst, ...(shownByDigest.get(digest) ?? [])].some((place) => {
      const twin = isShown(place.view, place.row) ? place.view.catalog.entryAt(place.row) : undefined;
      return twin !== undefined && twin.done === entry.done && repeats(entry, twin);
    });
  };

  for (const { view, ids, digests } of columns) {
    ids.forEach((id, row) => {
      if (isShown(view, row) && (seenIds.has(id) || isRepeat(view, row, digests[row] ?? ""))) view.hidden.add(row);
      seenIds.add(id);
    });
    // A catalog has no repeats of its own.
    digests.forEach((digest, row) => {
      if (isShown(view, row)) addTo(shownByDigest, digest, { view, row });
    });
  }
}
