import { join } from "node:path";
import { type Env, homeFolder } from "../../env.js";
import { listFolder } from "../../store/files.js";
import {
  type AgentProfile,
  type AgentTools,
  ALLOWED_COMMANDS,
  ALLOWED_TOOLS,
  COMMON_HOOKS,
  MCP_SERVER,
  nestedReply,
  sessionStartReply,
  toolMatcher,
} from "./profile.js";

const SETTINGS = ".claude/settings.json";
const LOCAL_SETTINGS = ".claude/settings.local.json";
const TOOLS: AgentTools = {
  files: ["Read", "Edit", "MultiEdit", "Write", "NotebookEdit"],
  shell: ["Bash", "PowerShell"],
  failed: '[{,] *"hook_event_name" *: *"PostToolUseFailure"',
};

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
    events: {
      ...COMMON_HOOKS.events,
      "agent-tool": [
        { name: "PostToolUse", timeout: 10, matcher: toolMatcher(TOOLS, "mcp__memnyx__") },
        { name: "PostToolUseFailure", timeout: 10, matcher: TOOLS.shell.join("|") },
      ],
    },
    offSwitch: {
      label: "disableAllHooks",
      settings: [LOCAL_SETTINGS, SETTINGS].map((file) => ({ file, path: ["disableAllHooks"] })),
      value: true,
    },
  },
  payload: { sessionId: ["session_id"], folders: ["cwd"], subagentId: ["agent_id"] },
  startReply: sessionStartReply,
  // Also at a stop: the user would be shown a `block` as a problem.
  reply: nestedReply,
  tools: TOOLS,
  permissions: {
    file: SETTINGS,
    path: ["permissions", "allow"],
    rules: [
      ...ALLOWED_COMMANDS.map((command) => `Bash(git memnyx ${command} *)`),
      ...ALLOWED_TOOLS.map((tool) => `mcp__memnyx__${tool}`),
    ],
    summary: `run \`git memnyx\` ${ALLOWED_COMMANDS.join(", ")}, and the MCP tools of those names`,
  },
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
  const home = homeFolder(variables);
  return variables.CLAUDE_CONFIG_DIR || (home && join(home, ".claude"));
}

/** Claude Code's name for a folder. Past 200 characters it adds a hash, so match it as a prefix. */
export function claudeProjectName(path: string): string {
  return path.replaceAll(/[^A-Za-z0-9]/g, "-").slice(0, 200);
}

function userFile(variables: Env["variables"]): string | undefined {
  const home = variables.CLAUDE_CONFIG_DIR || homeFolder(variables);
  return home && join(home, ".claude.json");
}

function projectFolders(root: string, variables: Env["variables"]): string[] {
  const home = claudeHome(variables);
  if (!home) return [];
  return listFolder(join(home, "projects"))
    .filter((name) => name.startsWith(claudeProjectName(root)) || name === variables.CLAUDE_CODE_PROJECT_DIR_NAME)
    .map((name) => join(home, "projects", name));
}
