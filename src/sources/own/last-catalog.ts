import type { Scope } from "../../project/scope.js";
import type { Catalog } from "../../search/catalog/catalog.js";
import type { Cache } from "../../store/cache.js";
import { stampOf } from "../../store/stamps.js";
import { decodeLanded, readCatalog, segmentFile } from "./stored-catalog.js";

const NOTE = "last-catalog.json";

/** The catalog that a worktree last read, and the stamp that its durable memory had then, if that can be trusted. */
interface LastRead {
  root: string;
  key: string;
  segments: string[];
  stamp: string | null;
}

const WORKTREES_KEPT = 50;

export function noteLastCatalog(scope: Scope, key: string, segments: string[]): void {
  const [{ root }, stamp] = [scope.here, durableStamp(scope)];
  const known = scope.cache.readValue<LastRead[]>(NOTE) ?? [];
  if (known.some((one) => one.root === root && one.key === key && one.stamp === stamp)) return;
  scope.cache.writeValue(
    NOTE,
    [{ root, key, segments, stamp }, ...known.filter((one) => one.root !== root)].slice(0, WORKTREES_KEPT),
  );
}

/** This worktree's own comes first. */
function lastReads({ cache, here }: Scope): LastRead[] {
  const known = cache.readValue<LastRead[]>(NOTE) ?? [];
  return [...known.filter(({ root }) => root === here.root), ...known];
}

/** The next catalog mostly has the segments of the last. They are megabytes, and can be read while other work goes on. */
export async function readLastCatalogAhead(scope: Scope): Promise<void> {
  const segments = lastReads(scope)[0]?.segments ?? [];
  await Promise.all(segments.map((name) => scope.cache.readAhead(segmentFile(name))));
}

/** The landed memory as this worktree last read it, or else as another did. It may be out of date. */
export function lastCatalog(scope: Scope): { catalog: Catalog; isDurableUnchanged: boolean } | undefined {
  const { root } = scope.here;
  for (const { key, stamp } of lastReads(scope)) {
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
