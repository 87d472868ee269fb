import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SourceContents } from "../search/source-contents.js";
import { isFolder } from "../store/files.js";
import { pathWithin } from "../store/paths.js";
import { holdingsOf } from "./reading/folders.js";
import type { Reading } from "./reading/reading.js";

/** Where people and other tools keep memory. */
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

/** Memory that the repository had before memnyx, or keeps beside it: found by convention, or listed in the config. */
export async function existingMemory(reading: Reading): Promise<SourceContents> {
  const { scope, files } = reading;
  const { root } = scope.here;
  const { discover, paths } = scope.config.sources;
  const conventional = discover ? CONVENTIONS.filter((path) => existsSync(join(root, path))) : [];
  const found = conventional.flatMap((path) => filesAt(reading, path).filter((file) => !NOT_MEMORY.test(file)));
  const warnings: string[] = [];
  for (const given of paths) {
    const listed = await filesMatching(reading, given.replaceAll("\\", "/").replaceAll(/^\.\/|(?<=.)\/+$/g, ""));
    if (listed.length === 0)
      warnings.push(`\`sources.paths\` lists ${given}, where there is no Markdown file to read.`);
    found.push(...listed);
  }
  const foreign = [...new Set(found)].filter((path) => !scope.layout.contains(path));
  const texts = foreign.map((path) => ({ path, text: files.text(root, path) }));
  return { ...(await holdingsOf(files, texts, { root, format: "foreign", reach: "here" })), warnings };
}

function filesAt({ scope, files }: Reading, path: string): string[] {
  const { root } = scope.here;
  const absolute = files.attempt(() => pathWithin(root, path));
  if (!absolute || !existsSync(absolute)) return [];
  return isFolder(absolute) ? files.markdownUnder(root, path === "." ? "" : path) : [path];
}

async function filesMatching(reading: Reading, pattern: string): Promise<string[]> {
  if (!/[*?{]/.test(pattern)) return filesAt(reading, pattern);
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(pattern, { dot: true });
  return filesAt(reading, picomatch.scan(pattern).base).filter((path) => matches(path));
}
