import { join } from "node:path";
import type { Env } from "../env.js";
import { type MemnyxError, toMemnyxError } from "../errors.js";
import { readJson, readText } from "../store/files.js";
import { pathWithin } from "../store/paths.js";
import { keysOf, valueAt } from "./json-values.js";
import type { AgentProfile, JsonObject } from "./profiles/profile.js";
import { PROFILES } from "./profiles.js";

/** An MCP server that some agent's settings name. Reading it runs nothing. */
export interface ConfiguredServer {
  name: string;
  profile: AgentProfile;
  /** The settings file that names it. */
  file: string;
  /** The folder that it is configured for. */
  folder: string;
  /** Its settings as they are written, with no variable expanded. */
  definition: JsonObject;
  /** It is configured for all the user's folders, and not for this one. */
  isUserWide: boolean;
  isSemanticMemory: boolean;
}

const SEMANTIC_MEMORY = /cognee|mem0|openmemory|graphiti|supermemory|basic-memory|server-memory|\bzep\b/i;

/** The servers that are switched on for these folders. Where an agent has a name twice, the nearest folder's counts. */
export async function configuredServers(
  folders: readonly string[],
  variables: Env["variables"],
): Promise<{ servers: ConfiguredServer[]; problems: MemnyxError[] }> {
  const found = new Map<string, ConfiguredServer>();
  const problems: MemnyxError[] = [];
  const refused = new Set<string>();
  const add = (profile: AgentProfile, settings: unknown, file: string, folder: string, isUserWide = false) => {
    for (const [name, value] of Object.entries(keysOf(keysOf(settings)[profile.mcp.key]))) {
      const definition = keysOf(value);
      const isSemanticMemory = SEMANTIC_MEMORY.test([name, definition.command, definition.args].join(" "));
      const key = `${profile.id} ${name}`;
      if (!found.has(key)) found.set(key, { name, profile, file, folder, definition, isUserWide, isSemanticMemory });
    }
  };

  const agents = PROFILES.map((profile) => {
    const userFile = profile.mcp.user?.file(variables) ?? "";
    return { profile, userFile, userSettings: userFile && readJson(userFile) };
  });
  for (const folder of folders) {
    for (const { profile, userFile, userSettings } of agents) {
      const { file, user, refusals } = profile.mcp;
      const section = keysOf(user && valueAt(userSettings, user.section(folder)));
      add(profile, section, userFile, folder);
      const choices = [section];
      for (const name of refusals?.files ?? []) choices.push(await readSettings(folder, name, problems));
      for (const name of choices.flatMap((one) => (refusals && one[refusals.key]) ?? []))
        refused.add(`${profile.id} ${name}`);
      add(profile, await readSettings(folder, file, problems), join(folder, file), folder);
    }
  }
  for (const { profile, userFile, userSettings } of agents)
    add(profile, userSettings, userFile, folders[0] ?? "", true);

  const isOn = ([key, { definition }]: [string, ConfiguredServer]) =>
    !refused.has(key) && definition.enabled !== false && definition.disabled !== true;
  return { servers: [...found].filter(isOn).map(([, server]) => server), problems };
}

async function readSettings(folder: string, name: string, problems: MemnyxError[]): Promise<JsonObject> {
  try {
    const text = readText(pathWithin(folder, name));
    if (text === undefined) return {};
    // The parsers load only where there are settings.
    const file = join(folder, name);
    if (name.endsWith(".toml")) return (await import("../store/toml-settings.js")).readToml(text, file);
    return (await import("../store/json-settings.js")).parseSettings<JsonObject>(text, file);
  } catch (error) {
    problems.push(toMemnyxError(error));
    return {};
  }
}
