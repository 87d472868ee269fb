import type { Scope } from "../project/scope.js";
import { readMemory } from "./all.js";
import { hostedIds } from "./hosted.js";
import { beginReading } from "./reading/reading.js";

/** The first of these ids that names no entry of any source. It takes no lock, so its caller may hold it. */
export async function firstUnknownId(scope: Scope, ids: readonly string[]): Promise<string | undefined> {
  const reading = beginReading(scope);
  const memory = await readMemory(reading);
  return ids.find((id) => !memory.find(id) && !hostedIds(reading).includes(id));
}
