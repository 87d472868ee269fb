import { withoutComments } from "../../markdown/comments.js";
import { withoutFences } from "../../markdown/fences.js";
import { LETTER, LetterPattern } from "../../text/letter-pattern.js";
import type { Entry } from "./entry.js";

export interface Citation {
  /** A path with forward slashes and no line numbers, or a commit's id. A folder keeps its closing slash. */
  ref: string;
  /**
   * - `path`: `src/auth.ts` or `docs/`.
   * - `link`: a Markdown link that starts with `../`, which is relative to the citing file.
   * - `bare`: `src/auth` in backticks. `origin/main` looks the same, so only the code can show that it is a path.
   * - `mention`: anything else that looks like a path, as in a command. Search finds it, and it is never checked.
   */
  form: "path" | "link" | "bare" | "mention" | "commit";
}

// `a.b` is as often a method or a host as a file, so a name with no folder counts only with one of these endings.
const EXTENSIONS = new Set(
  (
    "astro bash c cc cfg cjs clj conf cpp cs css csv cts dart ex exs go gradle graphql h hcl hpp hs html ini ipynb " +
    "java js json jsonc jsx kt kts lock lua md mdx mjs mts php proto ps1 py rb rs rst scala scss sh sql svelte swift " +
    "tf toml ts tsx txt vue xml yaml yml zig"
  ).split(" "),
);
const WELL_KNOWN = /^(Makefile|Dockerfile|Gemfile|Justfile|Procfile|CODEOWNERS|go\.(mod|sum))$/;
const PRODUCT = /^(node|next|nuxt|vue|react|express|nest|three|d3|chart|ember|angular|alpine|solid)\.js$/i;
const HOST = /^(localhost|[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev|app|ai|co|in|edu|gov))$/i;

const URL = /(?<![a-z\d+.-])[a-z\d+.-]{1,40}:\/\/[^\s`]+/gi;
const CODE_SPAN = /`([^`\n]+)`/g;
const LINK = /\[[^[\]\n]*\]\(([^()\s]+)(?: "[^"\n]*")?\)/g;
// "Every Makefile" and "a package.json" name no one file.
const KIND_OF_FILE = /\b(?:an?|any|each|every|no) +[\w.-]+(?![^\s,;:)])/gi;
const BARE_PATH = /(?<!\b(?:branch|onto):?\W{0,3})`(?:\.\/)?(\.?[\w-][\w.-]*(?:\/[\w.-]+)*\/[\w-]+)`/gi;
// Hex digits alone could be any id, so they count only where they are called a commit, or are as long as git prints one.
const COMMIT = /\b(?:commit:?|see|evidence:) `?([0-9a-f]{7,40})(?![\w-])|`([0-9a-f]{7}|[0-9a-f]{40})`/gi;
// What may follow a file's name: lines as in `:40-60` or `#L40-L60`, or a name as in `#Client.refresh` or `::test_retry`.
const PLACE = String.raw`:(\d+)(?:[-–](\d+)|:\d+)?|#L(\d+)(?:-L?(\d+))?|(?:#|::)([\p{L}\p{N}_$-]+(?:(?:\.|::)[\p{L}\p{N}_$]+)*)`;
const PLACE_AT_START = new LetterPattern(`^(?:${PLACE})`);
const PLACE_AT_END = new LetterPattern(`(?:${PLACE}|#)\\(?$`);
// A word with a slash or an ending, or a name such as LICENSE or Vagrantfile.
const MENTION = new LetterPattern(
  String.raw`^[\p{L}\p{M}\p{N}_.@-]+\/[\p{L}\p{M}\p{N}_.@/-]*$|^[\w.-]*\.[a-z][\w-]+$|^(README|LICENSE|CHANGELOG|[A-Z]\w+file)$`,
);

const PATH_CHARACTERS = new LetterPattern(String.raw`^[\p{L}\p{N}_.][\p{L}\p{M}\p{N}_.@+/[\]()-]*$`);

/** Any other word is no path, and is not worth a closer look. Nearly all words of prose are such. */
const MAY_BE_PATH = /[/\\]|\.\w|file|CODEOWNERS|README|LICENSE|CHANGELOG/;

function withoutUrlsOrComments(text: string): string {
  const visible = text.includes("<!--") ? withoutComments(text, " ") : text;
  return visible.includes("://") ? visible.replaceAll(URL, " ") : visible;
}

/** All that a text refers to, each once. URLs, comments and absolute paths are left out. */
export function findCitations(text: string): Citation[] {
  const visible = withoutUrlsOrComments(text);
  const prose = withoutFences(visible);
  const found = new Map<string, Citation>();
  const add = (ref: string, form: Citation["form"]) => found.has(ref) || found.set(ref, { ref, form });
  for (const path of new Set(pathsIn(prose)))
    add(path, path.startsWith("../") && prose.includes(`](${path}`) ? "link" : "path");
  for (const [, path = ""] of prose.matchAll(BARE_PATH)) add(path, "bare");
  for (const [whole, labelled, id = labelled ?? ""] of prose.matchAll(COMMIT)) {
    if (/^commit/i.test(whole) || (/\d/.test(id) && /[a-f]/i.test(id))) add(id, "commit");
  }
  for (const word of visible.split(/[\s`'"(),;]+/)) {
    const mention = MAY_BE_PATH.test(word) && !found.has(word) ? trimmed(word) : "";
    if (mention && MENTION.test(mention)) add(mention, "mention");
  }
  // This may be a command, or a path with a space in it.
  for (const [, code = ""] of prose.matchAll(CODE_SPAN)) if (/^\S[^\s/]*\/.* /.test(code)) add(code, "mention");
  return [...found.values()];
}

/** What an entry's text, reason and evidence refer to. */
export function citationsOf({ text, why, evidence }: Pick<Entry, "text" | "why" | "evidence">): Citation[] {
  return findCitations([text, why, ...evidence.map(evidenceAsText)].join("\n"));
}

/** Evidence counts as if it stood in backticks, unless it is a path with a remark after it. */
function evidenceAsText(evidence: string): string {
  const commit = commitNamed(evidence);
  if (commit) return `commit ${commit.slice(0, 12)}`;
  return evidence.includes("`") || pathIn(evidence.split(/\s/)[0] ?? "") ? evidence : `\`${evidence}\``;
}

/** The id in a piece of evidence such as `abc1234` or `commit 1234567`. */
export function commitNamed(evidence: string): string | undefined {
  const [, label, id = ""] = /^`?(commit:?\s*)?([0-9a-f]{7,64})`?$/i.exec(evidence.trim()) ?? [];
  return label || /[a-f]/i.test(id) ? id : undefined;
}

function pathsIn(prose: string): string[] {
  return (
    prose
      // A code span of several words is a command or an expression.
      .replaceAll(CODE_SPAN, (_, code: string) => (/\s/.test(code.trim()) ? " " : ` ${code} `))
      .replaceAll(LINK, " $1 ")
      .replaceAll(KIND_OF_FILE, " ")
      .split(/[\s，。、；：（）「」]+/)
      .filter((word) => MAY_BE_PATH.test(word))
      .flatMap((word) => pathIn(word) ?? [])
  );
}

/** Takes off quotes, emphasis, punctuation, and a line number or anchor. */
function trimmed(word: string): string {
  if (word.length > 400) return "";
  if (/^\w[\w./-]*\w$/.test(word)) return word;
  return word
    .replace(/^[("'“‘*]+/, "")
    .replace(/(?:['’]s)?[)"'”’*.,;:!?]*$/, "")
    .replace(PLACE_AT_END.for(word), "")
    .replaceAll("\\", "/")
    .replace(/^\.\//, "");
}

function pathIn(word: string): string | undefined {
  // `hotfix/*` is a pattern, where `*docs/*` is a folder in italics.
  if (/^[^*]*\/\*/.test(word)) return undefined;
  const path = trimmed(word);
  if (!PATH_CHARACTERS.test(path) || /\/\/|\.{3}/.test(path)) return undefined;
  const parts = path.split("/");
  const name = parts.at(-1) ?? "";
  if (parts.length === 1) return isFileName(name) ? path : undefined;
  if (HOST.test(parts[0] ?? "")) return undefined;
  // "client.ts/server.ts" names two things.
  if (parts.slice(0, -1).some((part) => isFileName(part) || PRODUCT.test(part))) return undefined;
  // `w/` is short for a word.
  if (name === "") return path.length > 2 && LETTER.test(path) ? path : undefined;
  return WELL_KNOWN.test(name) || /\.[a-z][a-z\d]{0,9}$/.test(name) ? path : undefined;
}

/** `foo.go`, `path/to/file.ts` and `python/node.js`: a path of this kind is more often an example or prose than a file. */
export function looksLikeExample(path: string): boolean {
  return (
    /(?:^|\/)(?:(?:foo|bar|baz|qux|xxx|xyz)(?![a-z\d])|path\/to\/|(?:your|my)[-_])/i.test(path) ||
    PRODUCT.test(path.replace(/^.*\//, ""))
  );
}

function isFileName(name: string): boolean {
  const extension = /.\.([a-z\d]+)$/.exec(name)?.[1] ?? "";
  return WELL_KNOWN.test(name) || (EXTENSIONS.has(extension) && !PRODUCT.test(name));
}

/** A symbol or some lines of a cited file. */
export type CitedPlace = { symbol: string } | { first: number; last: number };

/** The symbols and lines that an entry names after this file's name. */
export function citedPlaces(
  { text, why, evidence }: Pick<Entry, "text" | "why" | "evidence">,
  path: string,
): CitedPlace[] {
  const written = withoutUrlsOrComments([text, why, ...evidence].join("\n").replaceAll("\\", "/"));
  if (!written.includes(`${path}:`) && !written.includes(`${path}#`)) return [];
  const parts = written.split(path);
  const matches = parts.slice(1).flatMap((after, index) => {
    const isWholePath = !/[\w/-]$/.test((parts[index] ?? "").slice(-4).replace(/(?<![\w/-])\.{1,2}\/$/, ""));
    const match = isWholePath ? PLACE_AT_START.exec(after) : null;
    return match ? [match] : [];
  });
  const places = matches.map(([, from, to, linked = from, linkedTo = to, symbol]): CitedPlace => {
    if (symbol) return { symbol: symbol.replaceAll("::", ".") };
    const ends = [Number(linked), Number(linkedTo ?? linked)];
    return { first: Math.min(...ends), last: Math.max(...ends) };
  });
  return [...new Map(places.map((place) => [placeRef(path, place), place])).values()];
}

export function placeRef(path: string, place: CitedPlace): string {
  if ("symbol" in place) return `${path}#${place.symbol}`;
  return `${path}:${place.first}${place.last > place.first ? `-${place.last}` : ""}`;
}

/** A piece of evidence as its path, and whatever names a place in that. */
export function splitPlace(evidence: string): [path: string, place: string] {
  const at = evidence.search(PLACE_AT_END.for(evidence));
  return at < 0 ? [evidence, ""] : [evidence.slice(0, at), evidence.slice(at)];
}

const NAME = /(?<![\w$/#.\xc0-\u024f-])[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*(?![\w$/\xc0-\u024f])/g;
/** Outside backticks, only a word that prose would not have: camelCase, snake_case, `Type.member` or CAPITALS. */
const LOOKS_LIKE_CODE = /[a-z][A-Z]|_|\w\w(\.|::)\w\w|^[A-Z][A-Z\d]{3,}$/;

/** The words of a text that may be names in code. They are citations where a cited file defines them. */
export function identifiersIn(text: string): string[] {
  const prose = withoutFences(withoutUrlsOrComments(text));
  const spans = [...prose.matchAll(CODE_SPAN)];
  const names: string[] = [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(prose); match; match = NAME.exec(prose)) {
    const [name, start, end] = [match[0], match.index, NAME.lastIndex];
    const isQuoted = spans.some((span) => start > span.index && start < span.index + span[0].length);
    const isCalled = prose[end] === "(" && !/^\(e?s\)/.test(prose.slice(end, end + 4));
    if ((isQuoted || isCalled || LOOKS_LIKE_CODE.test(name)) && !isFileName(name))
      names.push(name.replaceAll("::", "."));
  }
  // In `settings.GRACE_SECONDS`, the first part is whatever the caller named the module or the object.
  return [...new Set([...names, ...names.map(lastPart)])];
}

/** Each symbol that an entry may cite, as `src/a.ts#refresh`. */
export function symbolRefs(entry: Pick<Entry, "text" | "why" | "evidence">, citations: readonly Citation[]): string[] {
  const files = citations.filter(({ form, ref }) => form === "path" && !ref.endsWith("/")).slice(0, MOST_PAIRED);
  const names = files.length > 0 ? identifiersIn(entry.text).slice(0, MOST_PAIRED) : [];
  return files.flatMap(({ ref }) =>
    [...citedPlaces(entry, ref), ...names.map((symbol) => ({ symbol }))].flatMap((place) =>
      "symbol" in place ? placeRef(ref, place) : [],
    ),
  );
}

const MOST_PAIRED = 10;

/** `refresh` for `Client.refresh`. */
export function lastPart(symbol: string): string {
  return symbol.slice(symbol.lastIndexOf(".") + 1);
}
