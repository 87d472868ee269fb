import { plainText } from "../../markdown/lines.js";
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
