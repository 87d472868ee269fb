import { editLines, plainText, splitLines } from "../../markdown/lines.js";

/** For each session, the ids that have been folded, and the words `opened` and `finalized` for those breadcrumbs. */
export type FoldRecord = Map<string, Set<string>>;

const HEADER = `# Folded entries

What has been folded, by session. It keeps a line that someone deleted from shared memory from coming back.

`;

export function readFoldRecord(text: string | undefined): FoldRecord {
  return foldRecordOf(foldRecordLines(text));
}

/** Each line's session, and its keys with spaces between them. */
export function foldRecordLines(text: string | undefined): [session: string, keys: string][] {
  // A formatter may have wrapped a long line.
  const unwrapped = plainText(text ?? "").replaceAll(/\n {2,4}(?=\w)/g, " ");
  return Array.from(unwrapped.matchAll(/^[-*+] {1,3}(\d{4}-.*): ([\w. -]*)$/gm), ([, session = "", keys = ""]) => [
    session,
    keys,
  ]);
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
