import { shielded } from "../../markdown/formatters.js";
import { editLines, splitLines, usualEnding } from "../../markdown/lines.js";

/** The keys that a fold adds to the record, by session. */
export type NewKeys = Map<string, Set<string>>;

const HEADER = `# Folded entries

What has been folded, by session. It keeps a line that someone deleted from shared memory from coming back.

`;

export function extendFoldRecord(text: string | undefined, additions: NewKeys): string {
  const before = text?.trim() ? text : HEADER;
  const lines = [...additions].map(([session, ids]) => `- ${session}: ${[...ids].join(" ")}`);
  // The record is long, and only its last line matters to what follows.
  const lastLine = before.lastIndexOf("\n", before.length - 2) + 1;
  const source = splitLines(before.slice(lastLine));
  const end = source.lines.length;
  const after =
    before.slice(0, lastLine) +
    editLines({ ...source, eol: usualEnding(before) ?? "\n" }, [{ start: end, end, lines }]);
  const added = lines.join("\n");
  return shielded(undefined, added) === added ? after : shielded(text, after);
}
