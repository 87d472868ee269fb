import { repositoryScope } from "../../project/open/repository.js";
import type { Catalog } from "../../search/catalog/catalog.js";
import { hasLastCatalog } from "../../sources/own/last-catalog.js";
import { catalogsOf } from "../../sources/own/own.js";
import { type FileAtPlace, formatOf } from "../../sources/own/tree.js";
import { readerOf } from "../../sources/reading/reading.js";
import { skipChange } from "../../store/dry-run.js";
import type { PullRequestChanges } from "./pull-request.js";

/**
 * The catalogs of these files of ours, path to blob, in a clone where a reader has indexed memory. That is quicker than
 * reading them. Undefined in any other clone, such as CI's. It stores nothing.
 */
export async function indexedCatalogs(
  pull: PullRequestChanges,
  blobs: ReadonlyMap<string, string>,
): Promise<Catalog[] | undefined> {
  const {
    reader: { repository },
    config,
    layout,
    refs,
    cache,
    env,
  } = pull;
  if (!repository || !hasLastCatalog(cache)) return undefined;
  const scope = repositoryScope({ config, repository, env }, skipChange);
  const copies = [...blobs].flatMap(([path, blob]): FileAtPlace[] => {
    const format = formatOf(layout, path);
    return format ? [{ path, format, blob, reach: "here" }] : [];
  });
  const added = new Set(pull.delivered.map(({ path }) => path));
  const landed = { copies: copies.filter(({ path }) => !added.has(path)), forks: [] };
  const indexing = { scope, refs, files: readerOf(scope) };
  return catalogsOf(
    indexing,
    landed,
    copies.filter(({ path }) => added.has(path)),
    scope.journal.forgotten(),
  );
}
