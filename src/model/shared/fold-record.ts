import { editLines, splitLines } from "../../markdown/lines.js";

/** For each session, the ids that have been folded, and the words `opened` and `finalized` for those breadcrumbs. */
export type FoldRecord = Map<string, Set<string>>;

const HEADER = `# Folded entries

What has been folded, by session. It keeps a line that someone deleted from shared memory from coming back.

`;

export function readFoldRecord(text: string | undefined): FoldRecord {
  const record: FoldRecord = new Map();
  for (const [, session = "", ids = ""] of (text ?? "").matchAll(/^[-*+] (\d{4}-[^\n]*): ([\w. -]*)\r?$/gm)) {
    record.set(session, new Set([...(record.get(session) ?? []), ...ids.trim().split(/ +/)]));
  }
  return record;
}

export function extendFoldRecord(text: string | undefined, additions: FoldRecord): string {
  const source = splitLines(text?.trim() ? text : HEADER);
  const lines = [...additions].map(([session, ids]) => `- ${session}: ${[...ids].join(" ")}`);
  return editLines(source, [{ start: source.lines.length, end: source.lines.length, lines }]);
}
