import { editLines, plainText, splitLines } from "../../markdown/lines.js";

/** For each session, the ids that have been folded, and the words `opened` and `finalized` for those breadcrumbs. */
export type FoldRecord = Map<string, Set<string>>;

const HEADER = `# Folded entries

What has been folded, by session. It keeps a line that someone deleted from shared memory from coming back.

`;

export function readFoldRecord(text: string | undefined): FoldRecord {
  // A formatter may have wrapped a long line.
  const lines = plainText(text ?? "")
    .replaceAll(/\n {2,4}(?=\w)/g, " ")
    .split("\n");
  return foldRecordOf(
    lines.flatMap((line): [string, string][] => {
      const colon = line.lastIndexOf(": ");
      const ids = line.slice(colon + 2);
      const session = /^[-*+] {1,3}(\d{4}-.*)/.exec(line.slice(0, Math.max(colon, 0)))?.[1];
      return session && /^[\w. -]*$/.test(ids) ? [[session, ids]] : [];
    }),
  );
}

/** The record of these lines, each a session and its keys with spaces between them. */
export function foldRecordOf(lines: readonly (readonly [session: string, keys: string])[]): FoldRecord {
  const record: FoldRecord = new Map();
  for (const [session, keys] of lines) {
    const known = record.get(session) ?? new Set();
    for (const key of keys.trim().split(/ +/)) known.add(key);
    record.set(session, known);
  }
  return record;
}

export function extendFoldRecord(text: string | undefined, additions: FoldRecord): string {
  const source = splitLines(text?.trim() ? text : HEADER);
  const lines = [...additions].map(([session, ids]) => `- ${session}: ${[...ids].join(" ")}`);
  return editLines(source, [{ start: source.lines.length, end: source.lines.length, lines }]);
}
