import { codeIn, splitAtCode } from "./code-spans.js";
import { oneLine } from "./display.js";
import { stemOf, wordsOf } from "./words.js";

// Likeness counts shared stems, so it cannot see the one sign or small word that turns a text into another.

const NEGATION = /\b(?:not|no|never|none|neither|nor|cannot|without|dont|avoid|stop)\b|n['’]t\b/i;
/** Words that say how two things stand to each other. */
const RELATIONS = new Set("before after to from into with over under and or until unless than if when".split(" "));
const ALTERNATIVES = ["before after until", "to from", "into from", "over under", "and or", "if unless"].map((set) =>
  set.split(" "),
);
const ARTICLE = /(?<!\S)(?:an?|the) (?=\S)/g;
const INFLECTION = /(?<![\w./-])([a-z]{2,30}?)(?:ing|es|(?<!s)s|e)(?![\w./-])/g;

/** A word, flag, path or span of code, as it is written. */
interface WrittenWord {
  text: string;
  isCode: boolean;
}

/** Whether two texts that share most of their words still say different things. */
export function contrasts(a: string, b: string): boolean {
  if (NEGATION.test(a) !== NEGATION.test(b)) return true;
  const [first, second] = [wordsOf(a), wordsOf(b)];
  return (
    ALTERNATIVES.some((set) => eachHasItsOwn(first, second, (word) => set.includes(word))) ||
    eachHasItsOwn(first, second, (word) => /\d/.test(word)) ||
    swapsRoles(first, second) ||
    spacesOtherwise(a, b) ||
    spellsOtherwise(tokensOf(a), tokensOf(b))
  );
}

/** The flags and lone signs of a text, such as `--force` and the dot of `git add .`. */
export function switchesIn(text: string): string[] {
  const isSwitch = (token: string) => /^--?\p{L}|^[!-/:-@[-^|~]+$/u.test(token) && !/^(?:-+|[&:/])$/.test(token);
  return tokensOf(text).flatMap((token) => (isSwitch(token.text) ? token.text : []));
}

/** "add the rate limiting" and "add rate limits" give the same. `https`, flags and paths stay as they are. */
export function uninflected(text: string): string {
  return text.replaceAll(ARTICLE, "").replaceAll(INFLECTION, (word, stem: string) => (hasVowel(stem) ? stem : word));
}

const hasVowel = (word: string) => /[aeiouy]/i.test(word);

function eachHasItsOwn(a: readonly string[], b: readonly string[], counts: (word: string) => boolean): boolean {
  const [first, second] = [new Set(a.filter(counts)), new Set(b.filter(counts))];
  return [...first].some((word) => !second.has(word)) && [...second].some((word) => !first.has(word));
}

/** "Replace npm with pnpm" and "Replace pnpm with npm": two words have changed sides of a relation. */
function swapsRoles(a: readonly string[], b: readonly string[]): boolean {
  const crosses = (from: readonly string[], to: readonly string[], relation: string) => {
    const before = new Set(from.slice(0, from.indexOf(relation)));
    const isMoved = (word: string) => before.has(word) && from.lastIndexOf(word) < from.indexOf(relation);
    return [...new Set(to.slice(to.indexOf(relation) + 1))].some(isMoved);
  };
  const shared = [...RELATIONS, "not"].filter(
    (word) => word !== "and" && word !== "or" && a.includes(word) && b.includes(word),
  );
  return shared.some((relation) => crosses(a, b, relation) && crosses(b, a, relation));
}

function spacesOtherwise(a: string, b: string): boolean {
  const spansOf = (text: string) => splitAtCode(text).filter((_, index) => index % 2 === 1);
  const spacings = new Map(spansOf(b).map((span) => [oneLine(span), span]));
  return spansOf(a).some((span) => (spacings.get(oneLine(span)) ?? span) !== span);
}

/** Whether both have a token of the same letters and digits, and write it in ways that mean different things. */
function spellsOtherwise(a: readonly WrittenWord[], b: readonly WrittenWord[]): boolean {
  const lettersOf = ({ text }: WrittenWord) => wordsOf(text.toLowerCase()).map(stemOf).sort().join(" ");
  const ownOf = (tokens: readonly WrittenWord[], others: readonly WrittenWord[]) => {
    const shared = new Set(others.map(({ text }) => text));
    return tokens.filter(({ text }) => !shared.has(text));
  };
  const twins = new Map(ownOf(b, a).map((token) => [lettersOf(token), token]));
  return ownOf(a, b).some((token) => {
    const twin = twins.get(lettersOf(token));
    return twin !== undefined && !isLooselyTyped(token, twin);
  });
}

/** People type a plain word in any case or form, and a name such as GraphQL in lower case. */
function isLooselyTyped(a: WrittenWord, b: WrittenWord): boolean {
  const isPlain = ({ text, isCode }: WrittenWord) => !isCode && /^\p{L}[\p{L}\p{M}\d'’+#-]*$/u.test(text);
  const isMixed = ({ text }: WrittenWord) => /\p{Ll}\p{Lu}/u.test(text);
  const isInflected = [a, b].every(({ text }) => /^[\p{L}'’-]+$/u.test(text) && hasVowel(text));
  const isRecased = a.text.toLowerCase() === b.text.toLowerCase();
  return isPlain(a) && isPlain(b) && !(isMixed(a) && isMixed(b) && isRecased) && (isRecased || isInflected);
}

function tokensOf(text: string): WrittenWord[] {
  return splitAtCode(text.normalize("NFC")).flatMap((part, index): WrittenWord[] => {
    const isCode = index % 2 === 1;
    // Punctuation right after a span belongs to the sentence.
    const words = (isCode ? codeIn(part) : index > 0 ? part.replace(/^[.,:;!?)*]+/, "") : part).match(/\S+/g) ?? [];
    if (!isCode)
      return words.map((word) => ({ text: withoutPunctuation(word), isCode })).filter(({ text }) => text !== "");
    return words.map((word) => ({ text: word, isCode }));
  });
}

function withoutPunctuation(word: string): string {
  return word
    .replace(/^[("“]{0,3}(?:\*\*(?=\p{L})|#(?=\d))?/u, "")
    .replace(/(?<=[\p{L}\p{M}\p{N}+#])[.,:;!?)"”*]{1,5}$/u, "");
}
