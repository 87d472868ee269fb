import { splitLines } from "../../markdown/lines.js";
import { INDEX } from "./local-memory.js";
import { PROJECT_MEMORY } from "./project-memory.js";

export interface Size {
  lines: number;
  bytes: number;
}

// Claude Code loads the first 200 lines or 25 KB of its index, whichever ends first.
const INDEX_BYTES = 25_000;

export function sizeOf(text: string): Size {
  return { lines: splitLines(text).lines.length, bytes: new TextEncoder().encode(text).length };
}

function adviceFor(name: string, inMemoryFolder: boolean): { lines: number; hint: string } | undefined {
  if (name === PROJECT_MEMORY) return { lines: 400, hint: "Review it, and move what is settled to the docs." };
  if (inMemoryFolder && name === INDEX) {
    return { lines: 180, hint: "Claude Code loads only its first 200 lines or 25 KB. Move detail into topic files." };
  }
  const isProjectFile = /^project_.*\.md$/i.test(name);
  return isProjectFile ? { lines: 80, hint: "Prune the items that are done, and shorten long sections." } : undefined;
}

/** How a file exceeds its size advice, if it does. `isIndexed` says that it is in a folder of Claude Code's kind. */
export function oversize(name: string, text: string, isIndexed: boolean) {
  const advice = adviceFor(name, isIndexed);
  if (!advice) return undefined;
  const { lines, bytes } = sizeOf(text);
  const fromLine = (line: number, message: string) => ({ line, message, hint: advice.hint });
  const most = advice.lines;
  if (lines > most) return fromLine(most + 1, `It has ${lines} lines, and the advice is ${most} at most.`);
  const isCutOff = name === INDEX && bytes > INDEX_BYTES;
  return isCutOff ? fromLine(1, `It has ${bytes} bytes, and only ${INDEX_BYTES} are loaded.`) : undefined;
}
