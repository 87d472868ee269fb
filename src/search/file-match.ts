import type { Catalog } from "./catalog/catalog.js";
import { rowsNamedIn } from "./catalog/mentions.js";
import { coversAny } from "./glob-match.js";
import { matchPaths } from "./path-match.js";

/** The files that a search is about. */
export interface SearchedFiles {
  /** Relative to the top of the work tree. A folder ends with a slash. */
  paths: readonly string[];
  /** The texts of some of them. */
  texts: readonly string[];
  /** The ids of the entries whose cited code has moved into them. */
  movedHere?: readonly string[];
}

/** For each row of one catalog, from 0 to 1. */
export interface FileMatches {
  /** How closely the paths that it cites, or its globs, concern the files. */
  cites: Float64Array;
  /** How clearly the files name it. */
  named: Float64Array;
}

/** A glob covers many files, so it says less than citing the very file does. */
const COVERED_BY_GLOB = 0.7;

export function matchFiles(
  catalogs: readonly Catalog[],
  { paths, texts, movedHere = [] }: SearchedFiles,
): FileMatches[] {
  const cited = matchPaths(
    catalogs,
    paths.map((path) => path.replace(/\/$/, "")),
  );
  const namedByText = texts.map((text) => rowsNamedIn(catalogs, text));
  return catalogs.map(({ globs, numbers, texts: { ids } }, index) => {
    const cites = cited[index] ?? new Float64Array();
    for (const row of movedHere.flatMap((id) => ids.rowsEqualTo(id))) cites[row] = 1;
    for (const [glob, row] of paths.length > 0 ? globs : [])
      if (coversAny(glob, paths)) cites[row] = Math.max(cites[row] ?? 0, COVERED_BY_GLOB);
    const named = new Float64Array(numbers.category.length);
    for (const rows of namedByText) {
      // Each file has one vote to share out, so an index of all records says little about any.
      const share = 1 / rows.flat().length;
      for (const row of rows[index] ?? []) named[row] = Math.min(1, (named[row] ?? 0) + share);
    }
    return { cites, named };
  });
}
