import { lastPart } from "../../model/entry/citations.js";
import { shortHash } from "../../text/hash.js";
import { onceOnly } from "../../text/once.js";
import { escapeRegExp } from "../../text/regexp.js";
import type { CodeFile } from "../code/code.js";
import type { Definition } from "../syntax/parse.js";
import { FINGERPRINT_DIGITS } from "../syntax/tokens.js";
import { DISTINCTIVE_TOKENS, readAlike, type Search, type Whereabouts } from "./search.js";

const MOST_FILES_READ = 500;
/** Where more files than this have a name, it is parsed only in those that changed along with the cited one. */
const MOST_FILES_PARSED = 20;

/** Looks for a symbol in its file, and if that no longer defines it, in the others. */
export async function findSymbol(search: Search, symbol: string): Promise<Whereabouts> {
  const { file, marks, outlines } = search;
  const here = file && (await definedIn(search, file, symbol));
  if (here) {
    if (marks.length === 0) return { state: "unknown", found: here.found };
    return { state: !here.isSame ? "changed" : search.isRenamed ? "moved" : "holds", found: here.found };
  }
  // The file has the word, and nothing shows that it ever defined it in a way that memnyx can read.
  if (marks.length === 0) return { state: file && hasWord(file.text, lastPart(symbol)) ? "unknown" : "gone" };

  // A move is remembered, so that the next read need not search. What is found there is checked all the same.
  const question = `home of ${marks[0]?.fingerprint} ${JSON.stringify([search.cited, symbol])}`;
  const lastSeen = await search.code.read(outlines.hint(question) ?? "");
  const again = lastSeen && (await definedIn(search, lastSeen, lastPart(symbol)));
  if (again?.isSame) return { state: "moved", found: again.found };
  const whereabouts = await findElsewhere(search, lastPart(symbol));
  if (whereabouts.state === "moved" && whereabouts.found) outlines.setHint(question, whereabouts.found.file.path);
  return whereabouts;
}

async function findElsewhere(search: Search, name: string): Promise<Whereabouts> {
  const { trail } = search.code;
  const related = onceOnly(() => trail.changedWith(search.file?.path ?? search.cited, name));
  const isRelated = ({ path }: CodeFile) => related()?.includes(path) ?? true;
  const having = (await readAlike(search, trail.filesWith(name), MOST_FILES_READ)).filter(({ text }) =>
    hasWord(text, name),
  );
  const likely =
    having.length > MOST_FILES_PARSED ? having.filter((file) => isRelated(file) || seemsToDefine(file, name)) : having;
  const candidates = [];
  for (const file of likely) candidates.push(await definedIn(search, file, name));
  const defining = candidates.filter((one) => one !== undefined);

  const same = defining.filter(({ isSame }) => isSame);
  // A small or repeated body has moved only to a file that changed when the cited one lost it.
  const isUnmistakable = same.length === 1 && (same[0]?.size ?? 0) >= DISTINCTIVE_TOKENS;
  const moved = same.find(({ found }) => isUnmistakable || isRelated(found.file));
  if (moved) return { state: "moved", found: moved.found };
  const successors = defining.filter(({ found }) => isRelated(found.file));
  return successors.length === 1 ? { state: "changed", found: successors[0]?.found } : { state: "gone" };
}

/** Overloads, and a declaration with its definition, count as one symbol. One that gains a namesake is still the same. */
async function definedIn({ outlines, marks }: Search, file: CodeFile, symbol: string) {
  const all = await outlines.named(file, symbol);
  const isMarked = (fingerprint: string) => marks.some((mark) => mark.fingerprint === fingerprint);
  const alone = all.find(({ fingerprint }) => isMarked(fingerprint));
  const definitions = alone ? [alone] : all;
  const [first] = definitions;
  if (!first) return undefined;
  const fingerprint = fingerprintOfAll(definitions);
  const span = { first: first.first, last: definitions.at(-1)?.last ?? first.last };
  return { isSame: isMarked(fingerprint), size: first.size, found: { file, span, mark: { fingerprint } } };
}

function fingerprintOfAll(definitions: readonly Definition[]): string {
  const all = definitions.map(({ fingerprint }) => fingerprint).sort();
  return all.length === 1 ? all.join() : shortHash(all.join(), FINGERPRINT_DIGITS);
}

function hasWord(text: string, word: string): boolean {
  return new RegExp(`(?<![\\w$])${escapeRegExp(word)}(?![\\w$])`).test(text);
}

/** A file that only uses a name has it after a dot or in the middle of a line. */
export function seemsToDefine({ text }: CodeFile, name: string): boolean {
  const word = escapeRegExp(name);
  const declared = String.raw`\b(def|fn|func|function\*?|class|const|let|var|static|type|struct|enum|trait|interface) +(\(.*\) *)?${word}\b`;
  return new RegExp(String.raw`${declared}|^[\w \t<>*&:[\],]*\b${word}\b *([=:]|\(.*[({,]$)`, "m").test(text);
}
