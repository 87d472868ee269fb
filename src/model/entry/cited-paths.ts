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

const FENCE = /^[ \t>]*(`{3,}|~{3,})[^\n`]*\n[\s\S]*?(?:^[ \t>]*\1[^\n]*$|(?![\s\S]))/gm;
const CODE_SPAN = /`([^`\n]+)`/g;
const LINK = /\[[^[\]\n]*\]\(([^()\s]+)(?: "[^"\n]*")?\)/g;
// "Every Makefile" and "a package.json" name no one file.
const KIND_OF_FILE = /\b(?:an?|any|each|every|no) +[\w.-]+(?![^\s,;:)])/gi;

/**
 * The relative paths that a text cites, each once, with forward slashes and without line numbers. A folder keeps its
 * closing slash. URLs, commands, code fences, patterns and absolute paths are left out.
 */
export function citedPaths(text: string): string[] {
  const words = text
    .replaceAll(FENCE, " ")
    // A code span of several words is a command or an expression.
    .replaceAll(CODE_SPAN, (_, code: string) => (/\s/.test(code.trim()) ? " " : ` ${code} `))
    .replaceAll(LINK, " $1 ")
    .replaceAll(KIND_OF_FILE, " ")
    .split(/[\s，。、；：（）「」]+/);
  return [...new Set(words.flatMap((word) => pathIn(word) ?? []))];
}

function pathIn(word: string): string | undefined {
  if (word.length > 400) return undefined;
  const path = word
    .replace(/^[("'“‘*]+/, "")
    .replace(/(?:['’]s)?[)"'”’*.,;:!?]*$/, "")
    .replace(/(?::\d+(?:[-:]\d+)?|#[\w-]*|::\w+)$/, "")
    .replaceAll("\\", "/")
    .replace(/^\.\//, "");
  if (!/^[\p{L}\p{N}_.][\p{L}\p{M}\p{N}_.@+/[\]()-]*$/u.test(path) || /\/\/|\.{3}/.test(path)) return undefined;
  const parts = path.split("/");
  const name = parts.at(-1) ?? "";
  if (parts.length === 1) return isFileName(name) ? path : undefined;
  if (HOST.test(parts[0] ?? "")) return undefined;
  // "client.ts/server.ts" names two things.
  if (parts.slice(0, -1).some((part) => isFileName(part) || PRODUCT.test(part))) return undefined;
  if (name === "") return /\p{L}/u.test(path) ? path : undefined;
  return WELL_KNOWN.test(name) || /\.[a-z][a-z\d]{0,9}$/.test(name) ? path : undefined;
}

function isFileName(name: string): boolean {
  const extension = /.\.([a-z\d]+)$/.exec(name)?.[1] ?? "";
  return WELL_KNOWN.test(name) || (EXTENSIONS.has(extension) && !PRODUCT.test(name));
}
