import { ENTRY_ID_DIGITS } from "../../model/entry/entry.js";
import { tally } from "../../text/groups.js";
import { searchTerms } from "../../text/words.js";
import type { Catalog } from "./catalog.js";
import type { MemoryEntry } from "./source-contents.js";

// Code names an entry by its id, a record by its number ("see ADR-42"), or a record by its file.

const NUMBERED_NAME = /^([a-z]{2,20})[-_ #]*(\d+)$/i;
const LONGEST_SUBJECT = 200;
const OWN_ID = new RegExp(`^[0-9a-f]{${ENTRY_ID_DIGITS}}$`);
/** A word that has a digit, a hyphenated name, or a Markdown file's path. */
const POSSIBLE_NAME = /(?<![\w./-])(?:[a-f]{10}\b|(?=[a-z_./-]*(?:\d|\.md)|[a-z]+-[a-z]{6})[\w./-]+)/gi;

/** Each name that code may call a row by, in the one spelling that `rowsNamedIn` looks up. Our own ids need none. */
export function namesOf(rows: readonly MemoryEntry[]): [name: string, row: number][] {
  const entriesIn = tally(rows.map(({ origin }) => origin.path));
  return rows.flatMap(({ id, names = [], title, origin: { path } }, row) => {
    const isWholeFile = title !== undefined && entriesIn.get(path) === 1;
    // An id that is a plain word or a plain number would be found in any code.
    const isTelling = !OWN_ID.test(id) && /[a-z]/i.test(id) && /[\d-]/.test(id);
    const all = [...names, ...(isTelling ? [id] : []), ...(isWholeFile ? endsOf(path) : [])];
    return [...new Set(all.map(spellingOf))].map((name): [string, number] => [name, row]);
  });
}

/** For each catalog, the rows that a text names. */
export function rowsNamedIn(catalogs: readonly Catalog[], text: string): number[][] {
  const spellings = possibleNames(text);
  const ids = spellings.filter(isOwnId);
  return catalogs.map(({ names, texts }) => {
    const named = new Set([...spellings, ...numberedIn(text, seriesOf(names))]);
    const rows = names.filter(([name]) => named.has(name)).map(([, row]) => row);
    return [...new Set([...rows, ...ids.flatMap((id) => texts.ids.rowsEqualTo(id))])];
  });
}

/** All that a text may call an entry by: our own ids, and names as `namesOf` spells them. */
export function namesIn(text: string, series: readonly string[]): string[] {
  return [...new Set([...possibleNames(text), ...numberedIn(text, series)])];
}

export function isOwnId(word: string): boolean {
  return OWN_ID.test(word);
}

function possibleNames(text: string): string[] {
  const words = [...new Set(text.match(POSSIBLE_NAME))].map((word) => word.replace(/(?<![./-])[./-]+$/, ""));
  // An id such as `abc1234567` also looks like a numbered name.
  return [
    ...words.filter(isOwnId),
    ...words.flatMap((word) => (word.includes("/") ? endsOf(word) : word)).map(spellingOf),
  ];
}

/** For each record's name, some terms as `searchTerms` gives them. */
export type TermsByName = ReadonlyMap<string, string>;

/** The first lines of these commit messages, under each numbered name that a message has. */
export function subjectsByName(messages: readonly string[], series: readonly string[]): TermsByName {
  const subjects = new Map<string, string>();
  for (const message of messages) {
    const [subject = ""] = message.slice(0, LONGEST_SUBJECT).split("\n");
    for (const name of new Set(numberedIn(message, series)))
      subjects.set(name, (subjects.get(name) ?? "") + searchTerms(subject));
  }
  return subjects;
}

/** `adr`, if there are names such as `ADR-42`. */
export function seriesOf(names: Catalog["names"]): string[] {
  const series = knownSeries.get(names) ?? [...new Set(names.flatMap(([name]) => NUMBERED_NAME.exec(name)?.[1] ?? []))];
  knownSeries.set(names, series);
  return series;
}

const knownSeries = new WeakMap<Catalog["names"], string[]>();

/** People write `ADR-42`, `ADR 0042`, `adr_42`, `ADR #42` and `ADRs 41/42`. */
function numberedIn(text: string, series: readonly string[]): string[] {
  if (series.length === 0) return [];
  const pattern = new RegExp(
    String.raw`(?<![a-z\d])(${series.join("|")})s?[-_ #]{0,2}(\d+(?: ?/ ?\d+)*)(?![a-z\d])`,
    "gi",
  );
  return [...text.matchAll(pattern)].flatMap(([, name, numbers = ""]) =>
    numbers.split("/").map((number) => spellingOf(`${name}-${number.trim()}`)),
  );
}

function spellingOf(name: string): string {
  return name.replace(NUMBERED_NAME, (_, series, number) => `${series}-${Number(number)}`).toLowerCase();
}

/** A file's name with its folder, and alone unless it is one plain word, as `README.md` and `index.md` are. */
function endsOf(path: string): string[] {
  const parts = path.split("/");
  const name = parts.at(-1) ?? "";
  return [parts.slice(-2).join("/"), ...(/[\d_-]/.test(name) ? [name] : [])];
}
