import { join } from "node:path";
import { claudeMemoryOf } from "../agents/claude-memory.js";
import { claude } from "../agents/profiles/claude.js";
import type { SourceContents } from "../search/catalog/source-contents.js";
import { contentsOfFiles } from "./reading/folders.js";
import { mainRootOf, type Reading } from "./reading/reading.js";

/** What Claude Code has noted about this repository by itself, on this machine. */
export async function autoMemory({ scope, files }: Reading): Promise<SourceContents> {
  const { config, env, here } = scope;
  const find = () => claudeMemoryOf(mainRootOf(scope), env.variables)?.folder;
  const folder = config.sources.discover ? files.attempt(find, true) : undefined;
  if (!folder) return { entries: [] };
  const texts = files.markdownUnder(folder, "").map((name) => ({
    path: join(folder, name),
    text: files.text(folder, name),
  }));
  const held = await contentsOfFiles(files, texts, { root: here.root, format: "foreign", reach: "outside" });
  // Claude Code loads the index at every start, and the other files only when it asks for them.
  const index = join(folder, "MEMORY.md");
  return {
    ...held,
    entries: held.entries.map((entry) => (entry.origin.path === index ? { ...entry, loadedBy: [claude.id] } : entry)),
  };
}
