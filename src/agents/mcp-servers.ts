import { join } from "node:path";
import type { Env } from "../env.js";
import { type MemnyxError, toMemnyxError } from "../errors.js";
import { readJson, readText } from "../store/files.js";
import { pathWithin } from "../store/paths.js";
import { PROFILES } from "./profiles.js";

/** An MCP server that some agent's settings name. Reading it runs nothing. */
export interface ConfiguredServer {
  name: string;
  /** The settings file that names it. */
  file: string;
  /** The folder that it is configured for. */
  folder: string;
  /** Its settings as they are written, with no variable expanded. */
  definition: Record<string, unknown>;
  /** It is configured for all the user's folders, and not for this one. */
  isUserWide: boolean;
  isSemanticMemory: boolean;
}

const SEMANTIC_MEMORY = /cognee|mem0|openmemory|graphiti|supermemory|basic-memory|server-memory|\bzep\b/i;

/** The servers that are switched on for these folders. For each agent, the nearest folder's server of a name stands. */
export async function configuredServers(
  folders: readonly string[],
  variables: Env["variables"],
): Promise<{ servers: ConfiguredServer[]; problems: MemnyxError[] }> {
  const found = new Map<string, ConfiguredServer>();
  const problems: MemnyxError[] = [];
  const add = (agent: string, table: unknown, place: Pick<ConfiguredServer, "file" | "folder" | "isUserWide">) => {
    for (const [name, value] of Object.entries(keysOf(table))) {
      const definition = keysOf(value);
      const isSemanticMemory = SEMANTIC_MEMORY.test([name, definition.command, definition.args].join(" "));
      if (!found.has(`${agent} ${name}`))
        found.set(`${agent} ${name}`, { name, ...place, definition, isSemanticMemory });
    }
  };

  // Claude Code keeps a user's own servers, for one folder or for all, in a file of its own.
  const home = variables.CLAUDE_CONFIG_DIR || variables.HOME || variables.USERPROFILE;
  const userFile = home ? join(home, ".claude.json") : "";
  const user = keysOf(readJson(userFile));
  const refused = new Set<unknown>();
  for (const folder of folders) {
    const own = keysOf(keysOf(user.projects)[folder]);
    add("claude", own.mcpServers, { file: userFile, folder, isUserWide: false });
    const read = (name: string) => readSettings(folder, name, problems);
    for (const settings of [own, await read(PROFILES.claude.hooksFile), await read(".claude/settings.local.json")]) {
      for (const name of [settings.disabledMcpjsonServers].flat()) refused.add(`claude ${name}`);
    }
    for (const { id, mcpFile } of Object.values(PROFILES)) {
      const settings = await read(mcpFile);
      add(id, settings.mcpServers ?? settings.mcp_servers, { file: join(folder, mcpFile), folder, isUserWide: false });
    }
  }
  add("claude", user.mcpServers, { file: userFile, folder: folders[0] ?? "", isUserWide: true });

  const isOn = ([key, { definition }]: [string, ConfiguredServer]) =>
    !refused.has(key) && definition.enabled !== false && definition.disabled !== true;
  return { servers: [...found].filter(isOn).map(([, server]) => server), problems };
}

/** Anything but a set of keys counts as an empty one. */
export function keysOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

async function readSettings(folder: string, name: string, problems: MemnyxError[]): Promise<Record<string, unknown>> {
  try {
    const text = readText(pathWithin(folder, name));
    if (text === undefined) return {};
    // The parsers load only where there are settings.
    if (name.endsWith(".toml"))
      return keysOf((await import("../store/toml-settings.js")).readToml(text, join(folder, name)));
    return keysOf((await import("../store/json-settings.js")).parseSettings(text, join(folder, name)));
  } catch (error) {
    problems.push(toMemnyxError(error));
    return {};
  }
}
