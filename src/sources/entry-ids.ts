import type { Scope } from "../project/scope.js";
import { readMemory } from "./all.js";
import { hostedIds } from "./hosted.js";
import { beginReading } from "./reading/reading.js";

/** Those of `ids` that name an entry of any source. Takes no lock: its caller may hold it. */
export async function existingEntryIds(scope: Scope, ids: readonly string[]): Promise<Set<string>> {
  const reading = beginReading(scope);
  const memory = await readMemory(reading);
  return new Set(ids.filter((id) => memory.find(id) || hostedIds(reading).includes(id)));
}
