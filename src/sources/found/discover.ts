import type { Layout } from "../../model/layout.js";
import { isSessionId } from "../../model/naming.js";
import { CacheTable } from "../../store/cache.js";
import { MARKDOWN } from "../../store/markdown-files.js";
import { formatOf } from "../own/tree.js";
import type { Reading } from "../reading/reading.js";
import { chooseMemory } from "./choose.js";
import { isLeftOut } from "./names.js";
import { type Shape, shapeOf } from "./shapes.js";

/** Looks through all that git tracks for memory. Each version of a file is looked into at most once. */
export function discover({ scope: { layout, cache }, history }: Reading): string[] {
  const blobs = history.tracked();
  const known = new CacheTable<Shape>(cache, "shapes");
  function shapesOf(paths: string[]): Map<string, Shape> {
    const blobOf = (path: string) => blobs.get(path) ?? "";
    const unseen = paths.map(blobOf).filter((blob) => !known.get(blob));
    for (const [blob, text] of history.texts(unseen)) known.set(blob, shapeOf(text));
    return new Map(paths.map((path) => [path, known.get(blobOf(path)) ?? "other"]));
  }
  const paths = [...blobs.keys()];
  const found = chooseMemory(
    paths.filter((path) => !layout.contains(path)),
    shapesOf,
  );
  known.save();
  return [...found, ...paths.filter((path) => isLoose(layout, path))];
}

/** In the memory folder, and neither one of memnyx's files nor part of a session. */
function isLoose(layout: Layout, path: string): boolean {
  if (!layout.contains(path) || !MARKDOWN.test(path) || formatOf(layout, path)) return false;
  const inside = path.slice(layout.dir.length + 1);
  return !isSessionId(inside.split("/")[0] ?? "") && !isLeftOut(inside);
}
