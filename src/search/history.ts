import type { MemoryEntry } from "./catalog/source-contents.js";
import type { Memory } from "./memory.js";

/**
 * An entry with all that it replaced and all that replaced it, oldest first. Empty if it has neither. An entry that
 * was forgotten or removed is left out.
 */
export function historyOf(memory: Memory, id: string): MemoryEntry[] {
  // A set's loop also visits what is added meanwhile, so each of these follows its chains to their ends.
  const [earlier, later] = [new Set([id]), new Set([id])];
  for (const one of earlier)
    for (const { old, successor } of memory.supersessions) if (successor === one) earlier.add(old);
  for (const one of later) for (const { old, successor } of memory.supersessions) if (old === one) later.add(successor);
  const entries = [...new Set([...[...earlier].reverse(), ...later])].flatMap((one) => memory.find(one) ?? []);
  return entries.length > 1 ? entries : [];
}
