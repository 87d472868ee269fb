import type { Scope } from "../../project/scope.js";
import type { Catalog } from "../../search/catalog/catalog.js";
import type { Cache } from "../../store/cache.js";
import { stampOf } from "../../store/stamps.js";
import { decodeLanded, readCatalog } from "./stored-catalog.js";

const NOTE = "last-catalog.json";

/** The catalog that a worktree last read, and the stamp that its durable memory had then, if that can be trusted. */
interface LastRead {
  root: string;
  key: string;
  stamp: string | null;
}

const WORKTREES_KEPT = 50;

export function noteLastCatalog(scope: Scope, key: string): void {
  const [{ root }, stamp] = [scope.here, durableStamp(scope)];
  const known = scope.cache.readValue<LastRead[]>(NOTE) ?? [];
  if (known.some((one) => one.root === root && one.key === key && one.stamp === stamp)) return;
  scope.cache.writeValue(
    NOTE,
    [{ root, key, stamp }, ...known.filter((one) => one.root !== root)].slice(0, WORKTREES_KEPT),
  );
}

/** The landed memory as this worktree last read it, or else as another did. It may be out of date. */
export function lastCatalog(scope: Scope): { catalog: Catalog; isDurableUnchanged: boolean } | undefined {
  const { root } = scope.here;
  const known = scope.cache.readValue<LastRead[]>(NOTE) ?? [];
  for (const { key, stamp } of [...known.filter((one) => one.root === root), ...known]) {
    const stored = readCatalog(scope.cache, key);
    if (!stored) continue;
    const catalog = decodeLanded(stored, (origin) => ({ ...origin, root }));
    return { catalog, isDurableUnchanged: stamp !== null && stamp === durableStamp(scope) };
  }
  return undefined;
}

function durableStamp({ store, here, layout }: Scope): string | null {
  const { stamp, isReliable } = stampOf(store.rootOf(here), [layout.durable]);
  return isReliable ? stamp : null;
}

/** Whether this build of memnyx has indexed memory here. */
export function hasLastCatalog(cache: Cache): boolean {
  return cache.readValue(NOTE) !== undefined;
}
