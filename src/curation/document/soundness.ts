import { MemnyxError } from "../../errors.js";
import { conflictLineIn, lineOutsideCode, parseDocument } from "../../markdown/document.js";

/** The line, from 1, of a code fence or comment that is never closed and so hides all that follows it. */
export function unclosedBlockAt(text: string): number | undefined {
  const last = parseDocument(`${text}\n\n# end\n`).blocks.at(-1);
  return last && last.type !== "heading" ? last.start + 1 : undefined;
}

/** Refuses a file whose sections cannot be told, since an edit would land in the wrong place. */
export function requireSound(text: string, path: string): void {
  const document = parseDocument(text);
  const conflict = conflictLineIn(document);
  if (conflict !== undefined) {
    throw new MemnyxError("conflict", `${path}:${conflict + 1} holds conflict markers.`, "Resolve the conflict first.");
  }
  const spaced = lineOutsideCode(document, /^ *(?:#+|[-*+]|\d+[.)])\u00A0/);
  if (spaced !== undefined) {
    const message = `${path}:${spaced + 1} has a no-break space after its marker, so it is no heading or list item.`;
    throw new MemnyxError("bad-file", message, "Type a plain space there.");
  }
  const unclosed = unclosedBlockAt(text);
  if (unclosed !== undefined) {
    const message = `${path}:${unclosed} opens a code fence or comment that is never closed.`;
    throw new MemnyxError("bad-file", message, "Close it, then run this again.");
  }
}
