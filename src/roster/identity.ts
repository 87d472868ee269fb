import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Identity, identify, type Roster } from "../model/roster.js";
import type { FileReader } from "../sources/reading/file-reader.js";

const ROSTER_FILES = [
  "AGENT_ROSTER.md",
  "docs/AGENT_ROSTER.md",
  "docs/kb/AGENT_ROSTER.md",
  "CLAUDE.md",
  ".claude/CLAUDE.md",
  "AGENTS.md",
];

/** Who an agent is, by the first roster in the work tree at `root`. */
export async function identityOf(
  files: FileReader,
  root: string,
  name: string | undefined,
  intent?: string,
): Promise<Identity> {
  return identify(name || intent ? await findRoster(files, root) : undefined, name, intent);
}

async function findRoster(files: FileReader, root: string): Promise<Roster | undefined> {
  for (const path of ROSTER_FILES.filter((file) => existsSync(join(root, file)))) {
    // CLAUDE.md is often a link to AGENTS.md, which is read under its own name.
    const text = files.text(root, path, { quiet: !path.includes("ROSTER") });
    const [parsed] = text === undefined ? [] : await files.parse([{ path, format: "roster", text }]);
    if (parsed?.roster?.length) return { path, members: parsed.roster };
  }
  return undefined;
}
