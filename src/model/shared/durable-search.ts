import { outlineText, withoutCaseOrMarkup } from "../../text/compare.js";
import { addTo } from "../../text/groups.js";
import { onceEach } from "../../text/once.js";
import type { Entry, PlacedEntry } from "../entry/entry.js";
import { unescapeText } from "../entry/escaping.js";
import { stampsAny, supersededIdsIn, withoutMetadata } from "../entry/metadata.js";
import { readDurable } from "./durable.js";

// Parsing a hundred thousand entries takes many seconds, and a fold concerns a few. So the text of each file is searched
// first. A search may name a file too many and never one too few, and the answer always comes from the parser.

/** Searching for more entries than this takes longer than parsing everything. */
const MOST_SEARCHES = 200;

/** A source that no metadata comment follows within its item. Only the parser knows such a line's id. */
const TYPED_WITH_SOURCE = /\(source:(?:(?!<!--\s*memnyx\s)[\s\S])*?(?:\n\s*(?:[-*+]|\d+[.)])\s(?!Why:|Evidence:)|$)/;

/** The lines of MEMORY.md and its archive files. */
export class DurableSearch {
  readonly #texts: ReadonlyMap<string, string>;
  readonly #linesOf = onceEach((path) => readDurable(this.#texts.get(path) ?? ""));
  readonly #isExhaustive: boolean;
  /** For each id, the files that may supersede it. */
  readonly #superseding = new Map<string, string[]>();

  /** With `isExhaustive`, every file is parsed. That gives the same answers, more slowly. */
  constructor(texts: ReadonlyMap<string, string>, isExhaustive = false) {
    this.#texts = texts;
    this.#isExhaustive = isExhaustive;
    for (const [path, text] of texts) {
      const ids = isExhaustive ? this.#linesOf(path).flatMap(({ supersedes }) => supersedes) : supersededIdsIn(text);
      for (const id of ids) addTo(this.#superseding, id, path);
    }
  }

  /** Among these lines are all that have the id or the digest of one of the entries. */
  linesLike(entries: readonly Entry[]): PlacedEntry[] {
    if (entries.length === 0) return [];
    const ids = new Set(entries.map(({ id }) => id));
    const mayHold = (text: string) =>
      entries.length > MOST_SEARCHES || stampsAny(text, ids) || maySayAny(text, wordings);
    const wordings = entries.slice(0, MOST_SEARCHES).map(wordingOf);
    return this.#pathsWhere(mayHold).flatMap((path) => this.#linesOf(path));
  }

  /** Whether a line names this session as its source. */
  cites(session: string): boolean {
    const paths = this.#pathsWhere((text) => text.includes(session));
    return paths.some((path) => this.#linesOf(path).some(({ source }) => source === session));
  }

  /** The id of the last line that supersedes this one. */
  successorOf(id: string): string | undefined {
    const lines = (this.#superseding.get(id) ?? []).flatMap((path) => this.#linesOf(path));
    return lines.findLast(({ supersedes }) => supersedes.includes(id))?.id;
  }

  /** Among these files are all with a folded line that another line supersedes, or that has one of these ids. */
  pathsWithSuperseded(more: Iterable<string>): string[] {
    const ids = new Set([...this.#superseding.keys(), ...more]);
    return ids.size > 0 ? this.#pathsWhere((text) => stampsAny(text, ids) || TYPED_WITH_SOURCE.test(text)) : [];
  }

  #pathsWhere(mayHold: (text: string) => boolean): string[] {
    return [...this.#texts].filter(([, text]) => this.#isExhaustive || mayHold(text)).map(([path]) => path);
  }
}

/** What every text with an entry's outline has, however it is marked up, wrapped or escaped. */
interface EntryWords {
  /** The longest first, since that is likely to be the rarest. */
  words: string[];
  joined: string;
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

function wordingOf({ text }: Entry): EntryWords {
  const words = wordsIn(outlineText(text));
  return { words: words.toSorted((a, b) => b.length - a.length), joined: words.join("") };
}

function maySayAny(text: string, wordings: readonly EntryWords[]): boolean {
  const plain = withoutCaseOrMarkup(text);
  const hasWords = (part: string, { words }: EntryWords) => words.every((word) => part.includes(word));
  const possible = wordings.filter((wording) => hasWords(plain, wording));
  const says = (part: string, wording: EntryWords) =>
    hasWords(part, wording) &&
    wordsIn(unescapeText(withoutMetadata(part)))
      .join("")
      .includes(wording.joined);
  // No item goes on past a line that begins with a bullet.
  return possible.length > 0 && plain.split(/\n(?=[-*+] )/).some((part) => possible.some((one) => says(part, one)));
}
