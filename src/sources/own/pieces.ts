import { cutAtItems } from "../../markdown/cutting.js";
import { kindNamed } from "../../model/entry/kinds.js";
import { stampedIds } from "../../model/entry/metadata.js";

/** A part of a file that can be read by itself. */
export interface FilePiece {
  text: string;
  /** How many lines stand before it. */
  shift: number;
}

/** A smaller file is read in a few milliseconds anyway. */
const LEAST_CHARACTERS = 10_000;
const ITEMS_IN_PIECE = 24;
/** A line that opens a block which could swallow the items after it, or make a heading of the line before it. */
const UNUSUAL_LINE = /^(?![\p{L}\p{N}]+[^.)\n]|#{1,6} |- \S| {2}|<!--.*-->\r?$|\r?$)/mu;

/**
 * Cuts durable memory so that a fold, which adds a few lines, leaves nearly all pieces as they were. An item that names
 * its own id and kind reads the same wherever it stands, so runs of those are pieces, and their ids say where a run
 * ends. The first piece has all else, with blank lines in their places. Undefined for a file that must be read whole.
 */
export function piecesOf(text: string): FilePiece[] | undefined {
  if (text.length < LEAST_CHARACTERS || /\r(?!\n)|^\uFEFF/.test(text) || UNUSUAL_LINE.test(text)) return undefined;
  const ids = stampedIds(text);
  // The second item with one id gets another, which only the whole file shows.
  if (new Set(ids).size < ids.length) return undefined;
  const rest: FilePiece = { text: "", shift: 0 };
  const pieces = [rest];
  let run: FilePiece | undefined;
  let line = 0;
  for (const part of cutAtItems(text).parts) {
    const isItem = part.startsWith("- ");
    // Outside an item, an indented line could open a block of any kind.
    if (/^ /m.test(isItem ? afterItem(part) : part)) return undefined;
    const id = isItem && afterItem(part) === "" ? ownId(part) : undefined;
    const lines = part.split("\n").length - 1;
    if (id && !run) {
      run = { text: "", shift: line };
      pieces.push(run);
    }
    if (id && run) run.text += part;
    rest.text += id ? "\n".repeat(lines) : part;
    if (!id || endsRun(id)) run = undefined;
    line += lines;
  }
  return pieces;
}

/** What stands between an item and the next one, from the first line that is neither indented nor blank. */
function afterItem(part: string): string {
  return /\n(\S[\s\S]*)/.exec(part)?.[1] ?? "";
}

function ownId(item: string): string | undefined {
  const [, id, kind = ""] = /<!-- memnyx id=([\w.-]+) kind=(\w+) [^<>]*-->\s*$/.exec(item) ?? [];
  return kindNamed(kind) === kind ? id : undefined;
}

function endsRun(id: string): boolean {
  return Number.parseInt(id.slice(-4), 16) % ITEMS_IN_PIECE === 0;
}
