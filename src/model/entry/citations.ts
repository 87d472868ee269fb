import { withoutComments } from "../../markdown/comments.js";
import { withoutFences } from "../../markdown/fences.js";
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
// A word with a slash or an ending, or a name such as LICENSE or Vagrantfile.
const MENTION =
  /^[\p{L}\p{M}\p{N}_.@-]+\/[\p{L}\p{M}\p{N}_.@/-]*$|^[\w.-]*\.[a-z][\w-]+$|^(README|LICENSE|CHANGELOG|[A-Z]\w+file)$/u;

/** All that a text refers to, each once. URLs, comments and absolute paths are left out. */
export function findCitations(text: string): Citation[] {
  const visible = withoutComments(text, " ").replaceAll(URL, " ");
  const prose = withoutFences(visible);
  const found = new Map<string, Citation>();
  const add = (ref: string, form: Citation["form"]) => found.has(ref) || found.set(ref, { ref, form });
  for (const path of new Set(pathsIn(prose)))
    add(path, path.startsWith("../") && prose.includes(`](${path}`) ? "link" : "path");
  for (const [, path = ""] of prose.matchAll(BARE_PATH)) add(path, "bare");
  for (const [whole, labelled, id = labelled ?? ""] of prose.matchAll(COMMIT)) {
    if (/^commit/i.test(whole) || (/\d/.test(id) && /[a-f]/i.test(id))) add(id, "commit");
  }
  for (const word of visible.split(/[\s`'"(),;]+/).map(trimmed)) if (MENTION.test(word)) add(word, "mention");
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
      .flatMap((word) => pathIn(word) ?? [])
  );
}

/** Takes off quotes, emphasis, punctuation, and a line number or anchor. */
function trimmed(word: string): string {
  if (word.length > 400) return "";
  return word
    .replace(/^[("'“‘*]+/, "")
    .replace(/(?:['’]s)?[)"'”’*.,;:!?]*$/, "")
    .replace(/(?::\d+(?:[-:]\d+)?|#[\w-]*|::\w+)$/, "")
    .replaceAll("\\", "/")
    .replace(/^\.\//, "");
}

function pathIn(word: string): string | undefined {
  // `hotfix/*` is a pattern, where `*docs/*` is a folder in italics.
  if (/^[^*]*\/\*/.test(word)) return undefined;
  const path = trimmed(word);
  if (!/^[\p{L}\p{N}_.][\p{L}\p{M}\p{N}_.@+/[\]()-]*$/u.test(path) || /\/\/|\.{3}/.test(path)) return undefined;
  const parts = path.split("/");
  const name = parts.at(-1) ?? "";
  if (parts.length === 1) return isFileName(name) ? path : undefined;
  if (HOST.test(parts[0] ?? "")) return undefined;
  // "client.ts/server.ts" names two things.
  if (parts.slice(0, -1).some((part) => isFileName(part) || PRODUCT.test(part))) return undefined;
  // `w/` is short for a word.
  if (name === "") return path.length > 2 && /\p{L}/u.test(path) ? path : undefined;
  return WELL_KNOWN.test(name) || /\.[a-z][a-z\d]{0,9}$/.test(name) ? path : undefined;
}

function isFileName(name: string): boolean {
  const extension = /.\.([a-z\d]+)$/.exec(name)?.[1] ?? "";
  return WELL_KNOWN.test(name) || (EXTENSIONS.has(extension) && !PRODUCT.test(name));
}
