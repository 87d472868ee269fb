import { stemmer } from "stemmer";
import { LetterPattern } from "./letter-pattern.js";

// Scripts that are written without spaces, and Korean, whose words carry their particles.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const UNSPACED_RUN = new LetterPattern(`([${UNSPACED}]+)`);
const WORD = new LetterPattern(String.raw`[\p{L}\p{M}\p{N}_]+`, "g");
const IDENTIFIER_JOINT = new LetterPattern(String.raw`_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})`);

const FILLERS = new Set(
  (
    "a about after an and are as at be before by can do does for from has have how i in is it its let of on or our s so that the " +
    "their then there this to us was we were what when where which who why will with you"
  ).split(" "),
);

/**
 * A text's words, in lower case and without accents. An identifier gives its parts and its whole, so `parseConfig`
 * and `parse_config` agree. Text without spaces gives each pair of neighbouring characters.
 */
export function wordsOf(text: string): string[] {
  // A merge cuts megabytes into words, and most texts are ASCII with no identifier in them.
  if (!/[^ -~\s]|_|\w[A-Z]/.test(text)) return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const bare = withoutAccents(text);
  return (bare.match(WORD.for(bare)) ?? []).flatMap((word) => {
    if (/^[a-z\d]+$/.test(word)) return word;
    return word.split(UNSPACED_RUN.for(word)).flatMap((run, index) => (index % 2 === 1 ? pairsOf(run) : partsOf(run)));
  });
}

/** The words that carry meaning, each once. A text of nothing but filler words keeps them. */
export function keywordsOf(text: string): string[] {
  const words = [...new Set(wordsOf(text))];
  const meaningful = words.filter((word) => !FILLERS.has(word));
  return meaningful.length > 0 ? meaningful : words;
}

/** The distinct words of a text that are nothing but letters. */
export function writtenWords(text: string): string[] {
  const distinct = [...new Set(text.match(WORD.for(text)))].join(" ");
  return [...new Set(wordsOf(distinct))].filter((word) => word.length > 2 && !/\d/.test(word));
}

const stems = new Map<string, string>();
const STEMS_KEPT = 50_000;

export function stemOf(word: string): string {
  const known = stems.get(word);
  if (known !== undefined) return known;
  if (!/^[a-z]{3,40}$/.test(word)) return word;
  if (stems.size === STEMS_KEPT) stems.clear();
  const stem = stemmer(word);
  stems.set(word, stem);
  return stem;
}

/** What is searched of a text: its stems, with a space before and after each. */
export function searchTerms(text: string): string {
  return ` ${wordsOf(text).map(stemOf).join(" ")} `;
}

export function isUnspaced(word: string): boolean {
  return UNSPACED_RUN.test(word);
}

function withoutAccents(text: string): string {
  if (!/[^ -~\s]/.test(text)) return text;
  return text
    .normalize("NFKD")
    .replaceAll(/(?<=[A-Za-z])\p{M}+/gu, "")
    .normalize("NFC");
}

function partsOf(identifier: string): string[] {
  const parts = identifier.split(IDENTIFIER_JOINT.for(identifier)).flatMap((part) => part.toLowerCase() || []);
  return parts.length > 1 ? [...parts, parts.join("")] : parts;
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}
