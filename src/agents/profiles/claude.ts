import { join } from "node:path";
import type { Env } from "../../env.js";
import { listFolder } from "../../store/files.js";
import { type AgentProfile, COMMON_HOOKS, MCP_SERVER, sessionStartReply } from "./profile.js";

const SETTINGS = ".claude/settings.json";
const LOCAL_SETTINGS = ".claude/settings.local.json";

export const claude: AgentProfile = {
  id: "claude",
  title: "Claude Code",
  caller: "claude-code",
  signs: [".claude", "CLAUDE.md", "CLAUDE.local.md", ".mcp.json"],
  sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
  // `CLAUDECODE` would not do: a person's IDE terminal has it too.
  shellVariable: "CLAUDE_CODE_CHILD_SESSION",
  worktreeFolder: ".claude/worktrees",
  instructions: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.md"],
  skillsFolder: ".claude/skills",
  hooks: {
    file: SETTINGS,
    ...COMMON_HOOKS,
    offSwitch: {
      label: "disableAllHooks",
      settings: [LOCAL_SETTINGS, SETTINGS].map((file) => ({ file, path: ["disableAllHooks"] })),
      value: true,
    },
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"] },
  startReply: sessionStartReply,
  contextCap: { amount: 10_000, unit: "characters" },
  mcp: {
    file: ".mcp.json",
    key: "mcpServers",
    server: MCP_SERVER,
    expands: "braced",
    folderVariable: "CLAUDE_PROJECT_DIR",
    user: { file: userFile, section: (folder) => ["projects", folder] },
    refusals: { key: "disabledMcpjsonServers", files: [SETTINGS, LOCAL_SETTINGS] },
  },
  transcripts: { folders: projectFolders, depth: 0, sessionIn: ({ sessionId, cwd }) => ({ id: sessionId, cwd }) },
};

export function claudeHome(variables: Env["variables"]): string | undefined {
  const home = variables.HOME ?? variables.USERPROFILE;
  return variables.CLAUDE_CONFIG_DIR || (home && join(home, ".claude"));
}

/** Claude Code's name for a folder. Past 200 characters it adds a hash, so match it as a prefix. */
export function claudeProjectName(path: string): string {
  return path.replaceAll(/[^A-Za-z0-9]/g, "-").slice(0, 200);
}

function userFile(variables: Env["variables"]): string | undefined {
  const home = variables.CLAUDE_CONFIG_DIR || variables.HOME || variables.USERPROFILE;
  return home && join(home, ".claude.json");
}

function projectFolders(root: string, variables: Env["variables"]): string[] {
  const home = claudeHome(variables);
  if (!home) return [];
  return listFolder(join(home, "projects"))
    .filter((name) => name.startsWith(claudeProjectName(root)) || name === variables.CLAUDE_CODE_PROJECT_DIR_NAME)
    .map((name) => join(home, "projects", name));
}
