import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../config/config.js";
import { isWithin } from "../../git/pathspecs.js";
import { isFolder } from "../../store/files.js";
import { MARKDOWN } from "../../store/markdown-files.js";
import { pathWithin } from "../../store/paths.js";
import type { Reading } from "../reading/reading.js";

/** The usual places. What is there is read even if git does not track it, and in a folder that has no git. */
const CONVENTIONS = [
  ["docs/kb", "docs/session_context", "content/kb", "src/kb", "src/content/kb", "src/content/docs/kb"],
  ["PROJECT_MEMORY.md", "docs/PROJECT_MEMORY.md", "docs/PROJECT_STATUS.md", "CONTEXT.md", "docs/CONTEXT.md"],
  ["DECISION_LOG.md", "docs/DECISION_LOG.md", "RISK_REGISTER.md", "docs/RISK_REGISTER.md"],
  ["docs/AIDLC/CodeBestPractices.md", "docs/AIDLC/CTOGrowthLog.md"],
  ["docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions", "doc/adr", "adr"],
  [".claude/memory", ".serena/memories", "memory-bank"],
].flat();

/** In a folder of memory, these hold none. The anchor and the roster have their own places in the brief. */
const NOT_MEMORY = /(^|\/)(readme|_?index|replay_anchor|agent_roster|([^/]*[-_])?template)\.\w+$/i;

const IS_GLOB = /[*?{]/;

/** The files that are in the usual places, and those that `sources.paths` lists. */
export async function listedFiles(reading: Reading): Promise<{ paths: string[]; warnings: string[] }> {
  const { config, here, layout } = reading.scope;
  const conventional = config.sources.discover ? CONVENTIONS.filter((path) => existsSync(join(here.root, path))) : [];
  const paths = conventional.flatMap((path) => filesAt(reading, path).filter((file) => !NOT_MEMORY.test(file)));
  const warnings: string[] = [];
  for (const given of config.sources.paths) {
    const listed = await filesMatching(reading, asPattern(given));
    if (listed.length === 0)
      warnings.push(`\`sources.paths\` lists ${given}, where there is no Markdown file to read.`);
    paths.push(...listed);
  }
  return { paths: paths.filter((path) => !layout.contains(path)), warnings };
}

/** Without the files that `sources.exclude` names, or that are in a folder that it names. */
export async function withoutExcluded(paths: readonly string[], exclude: readonly string[]): Promise<string[]> {
  const patterns = exclude.map(asPattern).filter(Boolean);
  if (patterns.length === 0) return [...paths];
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(
    patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true },
  );
  return paths.filter((path) => !matches(path) && !patterns.some((pattern) => path.startsWith(`${pattern}/`)));
}

/** Those of a commit's files that are in the usual places, or that `sources.paths` lists. */
export async function listedAmong(files: readonly string[], { discover, paths }: Config["sources"]): Promise<string[]> {
  const isUsual = (path: string) => CONVENTIONS.some((place) => isWithin(path, place)) && !NOT_MEMORY.test(path);
  const tests = await Promise.all(paths.map((given) => listedBy(asPattern(given))));
  return files.filter(
    (path) => tests.some((isListed) => isListed(path)) || (discover && MARKDOWN.test(path) && isUsual(path)),
  );
}

function asPattern(given: string): string {
  return given.replaceAll("\\", "/").replaceAll(/^\.\/|(?<=.)\/+$/g, "");
}

function filesAt({ scope, files }: Reading, path: string): string[] {
  const { root } = scope.here;
  const absolute = files.attempt(() => pathWithin(root, path));
  if (!absolute || !existsSync(absolute)) return [];
  return isFolder(absolute) ? files.markdownUnder(root, path === "." ? "" : path) : [path];
}

async function filesMatching(reading: Reading, pattern: string): Promise<string[]> {
  const base = IS_GLOB.test(pattern) ? (await import("picomatch")).default.scan(pattern).base : pattern;
  return filesAt(reading, base).filter(await listedBy(pattern));
}

/** A pattern lists the very file that it names, and the Markdown files that it matches or that are in its folder. */
async function listedBy(pattern: string): Promise<(path: string) => boolean> {
  const matches = IS_GLOB.test(pattern)
    ? (await import("picomatch")).default(pattern, { dot: true })
    : (path: string) => pattern === "." || pattern === "" || isWithin(path, pattern);
  return (path) => path === pattern || (MARKDOWN.test(path) && matches(path));
}
