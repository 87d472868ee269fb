import type { Catalog } from "./catalog.js";

/** The same catalogs, in which each follow-up that a session has completed is done, whichever source holds it. */
export function withClosed(catalogs: readonly Catalog[]): readonly Catalog[] {
  const closed = [...new Set(catalogs.flatMap((catalog) => catalog.closed))];
  return catalogs.map((catalog) => {
    const rows = new Set(catalog.shown > 0 ? closed.flatMap((id) => catalog.texts.ids.rowsEqualTo(id)) : []);
    return rows.size > 0 ? withRowsDone(catalog, rows) : catalog;
  });
}

function withRowsDone(catalog: Catalog, rows: ReadonlySet<number>): Catalog {
  // Each category gets a twin for what is done, in the second half of the list.
  const half = catalog.categories.length;
  const categories = [...catalog.categories, ...catalog.categories.map((one) => ({ ...one, done: true }))];
  const shownByCategory = [...catalog.shownByCategory, ...catalog.shownByCategory.map(() => 0)];
  const category = catalog.numbers.category.slice();
  const done = new Set([...rows].filter((row) => categories[category[row] ?? 0]?.kind === "followup"));
  for (const row of done) {
    const before = category[row] ?? 0;
    category[row] = before + half;
    if (row >= catalog.shown) continue;
    shownByCategory[before] = (shownByCategory[before] ?? 0) - 1;
    shownByCategory[before + half] = (shownByCategory[before + half] ?? 0) + 1;
  }
  return {
    ...catalog,
    categories,
    shownByCategory,
    numbers: { ...catalog.numbers, category },
    entryAt: (row) => (done.has(row) ? { ...catalog.entryAt(row), done: true } : catalog.entryAt(row)),
  };
}
