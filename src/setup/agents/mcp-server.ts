import { keysOf, valueAt } from "../../agents/json-values.js";
import type { JsonObject, McpSettings } from "../../agents/profiles/profile.js";
import { attempt } from "../../errors.js";
import { readToml, withoutTable } from "../../store/toml-settings.js";
import { withParagraph } from "../plan/blocks.js";
import { missing, type WiringPart } from "./part.js";
import type { PlannedFiles } from "./planned-files.js";
import { readSetting, SettingsFile } from "./settings-file.js";

const NAME = "memnyx";

/** Registers `git memnyx mcp`. A server of that name that starts some other way is the user's own, and stays. */
export const mcpServer: WiringPart = {
  add(files, { mcp }) {
    if (registration(files, mcp) !== undefined) return;
    if (mcp.file.endsWith(".toml")) return addToToml(files, mcp);
    const file = new SettingsFile(files, mcp.file);
    file.require(mcp.requiredKeys);
    file.add([mcp.key, NAME], mcp.server);
  },

  remove(files, { mcp }) {
    if (!files.read(mcp.file)?.includes(NAME)) return;
    const [program] = [keysOf(registration(files, mcp)).command].flat();
    if (program !== "git") return;
    if (mcp.file.endsWith(".toml")) return removeFromToml(files, mcp);
    const file = new SettingsFile(files, mcp.file);
    file.remove([mcp.key, NAME]);
    // With no record of what was there before, a file that has more is taken to need them.
    const hasMore = file.members([]).length > Object.keys(mcp.requiredKeys ?? {}).length;
    if (!hasMore || file.hadBefore([])) file.release(mcp.requiredKeys);
  },

  examine(files, profile) {
    if (registration(files, profile.mcp) !== undefined) return [];
    return [missing("agent-mcp-missing", "warning", profile, "memnyx's MCP server", profile.mcp.file)];
  },
};

function registration(files: PlannedFiles, { file, key }: McpSettings): unknown {
  return readSetting(files, { file, path: [key, NAME] });
}

function addToToml(files: PlannedFiles, { file, key, server }: McpSettings): void {
  const body = Object.entries(server).map(
    ([name, value]) => `${name} = ${JSON.stringify(value).replaceAll('","', '", "')}`,
  );
  const text = withParagraph(files.read(file) ?? "", [`[${key}.${NAME}]`, ...body]);
  if (tryReadToml(text)) files.write(file, text);
  else
    files.warn(
      `${file} has ${key} on one line, which no table can extend. Add to it: ${NAME} = { ${body.join(", ")} }`,
    );
}

function removeFromToml(files: PlannedFiles, { file, key }: McpSettings): void {
  const table = `${key}.${NAME}`;
  const text = withoutTable(files.read(file) ?? "", table);
  const rest = tryReadToml(text);
  if (rest && valueAt(rest, [key, NAME]) === undefined) files.writeRemainder(file, text, new RegExp(table));
  else files.warn(`${file} still has ${table}, in a form that memnyx did not write. Remove it by hand.`);
}

function tryReadToml(text: string): JsonObject | undefined {
  return attempt(() => readToml(text, "")).value;
}
