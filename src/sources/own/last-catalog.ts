import type { Scope } from "../../project/scope.js";
import { type Catalog, decodeCatalog } from "../../search/catalog.js";

const NOTE = "last-catalog.json";

/** Each worktree's last one, by its root. The latest is last. */
type LastCatalogs = [root: string, key: string][];
const WORKTREES_KEPT = 50;

export function noteLastCatalog({ cache, here: { root } }: Scope, key: string): void {
  const known = cache.readValue<LastCatalogs>(NOTE) ?? [];
  if (known.some((one) => one[0] === root && one[1] === key)) return;
  cache.writeValue(NOTE, [...known.filter((one) => one[0] !== root), [root, key]].slice(-WORKTREES_KEPT));
}

/** The settled memory as this worktree last read it, or else as another did. It may be out of date. */
export function lastCatalog({ cache, here: { root } }: Scope): Catalog | undefined {
  const known = (cache.readValue<LastCatalogs>(NOTE) ?? []).reverse();
  for (const [, key] of [...known.filter((one) => one[0] === root), ...known]) {
    const parts = cache.readParts(`catalogs/${key}`);
    if (parts) return decodeCatalog(parts, (origin) => ({ ...origin, root }));
  }
  return undefined;
}
