import type { AgentProfile } from "../../agents/profiles.js";
import { MemnyxError } from "../../errors.js";
import { readToml, withoutTable } from "../../store/toml-settings.js";
import { withParagraph } from "./paragraph.js";
import { missing, type WiringPart } from "./part.js";
import type { PlannedFiles } from "./planned-files.js";
import { SettingsFile } from "./settings-file.js";

const JSON_PATH = ["mcpServers", "memnyx"];
const TOML_TABLE = "mcp_servers.memnyx";
const TOML_BODY = ['command = "git"', 'args = ["memnyx", "mcp"]'];

/** Registers `git memnyx mcp`. A server of that name that starts some other way is its owner's, and stays. */
export const mcpServer: WiringPart = {
  add(files, profile) {
    if (registration(files, profile) !== undefined) return;
    if (profile.id === "codex") addToToml(files, profile.mcpFile);
    else new SettingsFile(files, profile.mcpFile).add(JSON_PATH, definition(profile));
  },

  remove(files, profile) {
    const { id, mcpFile } = profile;
    if (!files.read(mcpFile)?.includes("memnyx") || !startsThroughGit(registration(files, profile))) return;
    if (id === "codex") removeFromToml(files, mcpFile);
    else new SettingsFile(files, mcpFile).remove(JSON_PATH);
  },

  examine(files, profile) {
    if (registration(files, profile) !== undefined) return [];
    return [missing("agent-mcp-missing", "warning", profile, "memnyx's MCP server", profile.mcpFile)];
  },
};

function definition({ id }: AgentProfile): object {
  if (id !== "cursor") return { command: "git", args: ["memnyx", "mcp"] };
  // Cursor may start a server in the user's home folder.
  return { type: "stdio", command: "git", args: ["-C", `\${workspaceFolder}`, "memnyx", "mcp"] };
}

function registration(files: PlannedFiles, { id, mcpFile }: AgentProfile): unknown {
  if (id === "codex") return readToml(files.read(mcpFile) ?? "", mcpFile).mcp_servers?.memnyx;
  return new SettingsFile(files, mcpFile).get(JSON_PATH);
}

function startsThroughGit(server: unknown): boolean {
  return typeof server === "object" && server !== null && "command" in server && server.command === "git";
}

function addToToml(files: PlannedFiles, name: string): void {
  const text = withParagraph(files.read(name) ?? "", [`[${TOML_TABLE}]`, ...TOML_BODY]);
  const byHand = `memnyx = { ${TOML_BODY.join(", ")} }`;
  if (isValidToml(text, name)) files.write(name, text);
  else files.warn(`${name} has mcp_servers on one line, which no table can extend. Add to it: ${byHand}`);
}

function removeFromToml(files: PlannedFiles, name: string): void {
  const text = withoutTable(files.read(name) ?? "", TOML_TABLE);
  if (!isValidToml(text, name) || readToml(text, name).mcp_servers?.memnyx !== undefined) {
    files.warn(`${name} still has ${TOML_TABLE}, in a form that memnyx did not write. Remove it by hand.`);
    return;
  }
  const isSpent = text.trim() === "" && files.original(name, /mcp_servers\.memnyx/) === undefined;
  files.write(name, isSpent ? undefined : text);
}

function isValidToml(text: string, name: string): boolean {
  try {
    readToml(text, name);
    return true;
  } catch (error) {
    if (error instanceof MemnyxError) return false;
    throw error;
  }
}
