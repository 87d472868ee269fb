import { shielded } from "../../markdown/formatters.js";
import { editLines, plainText, splitLines, usualEnding } from "../../markdown/lines.js";
import { escapeRegExp } from "../../text/regexp.js";

/** A session, and its keys with spaces between them. */
export type FoldRecordLine = [session: string, keys: string];

/** For each session, the ids that have been folded, and the words `opened` and `finalized` for those breadcrumbs. */
export class FoldRecord {
  /** Each session's keys, with a space before each. A fold asks about few sessions, so they are split only then. */
  readonly written: Map<string, string> = new Map();
  readonly #keys = new Map<string, ReadonlySet<string>>();

  constructor(lines: readonly FoldRecordLine[]) {
    for (const [session, keys] of lines) {
      const spaced = ` ${keys.includes("  ") ? keys.trim().replaceAll(/ +/g, " ") : keys.trim()}`;
      this.written.set(session, (this.written.get(session) ?? "") + spaced);
    }
  }

  has(session: string): boolean {
    return this.written.has(session);
  }

  /** Whether this key of the session is folded. It splits nothing, since a reader asks about every session. */
  lists(session: string, key: string): boolean {
    const keys = this.written.get(session);
    return keys !== undefined && (keys.includes(` ${key} `) || keys.endsWith(` ${key}`));
  }

  get(session: string): ReadonlySet<string> | undefined {
    const written = this.written.get(session);
    if (written !== undefined && !this.#keys.has(session))
      this.#keys.set(session, new Set(written.slice(1).split(" ")));
    return this.#keys.get(session);
  }

  /** The sessions that have one of these keys. */
  sessionsWith(keys: ReadonlySet<string>): string[] {
    if (keys.size === 0) return [];
    const anyKey = new RegExp(` (?:${[...keys].map(escapeRegExp).join("|")})(?![^ ])`);
    return [...this.written.keys()].filter((session) => anyKey.test(this.written.get(session) ?? ""));
  }
}

/** The keys that a fold adds to the record, by session. */
export type NewKeys = Map<string, Set<string>>;

const HEADER = `# Folded entries

What has been folded, by session. It keeps a line that someone deleted from shared memory from coming back.

`;

export function readFoldRecord(text: string | undefined): FoldRecord {
  return new FoldRecord(foldRecordLines(text));
}

export function foldRecordLines(text: string | undefined): FoldRecordLine[] {
  // A formatter may have wrapped a long line.
  const unwrapped = plainText(text ?? "").replaceAll(/\n {2,4}(?=\w)/g, " ");
  return Array.from(unwrapped.matchAll(/^[-*+] {1,3}(\d{4}-.*): ([\w. -]*)$/gm), ([, session = "", keys = ""]) => [
    session,
    keys,
  ]);
}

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
